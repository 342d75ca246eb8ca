"""The review queue, and the accuracy of its flags."""
