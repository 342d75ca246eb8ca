import unittest

from src.fares import fare


class Fares(unittest.TestCase):
    def test_rounds_to_the_nearest_cent(self):
        self.assertEqual(fare(1006), 101)
