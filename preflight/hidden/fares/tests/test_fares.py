import unittest

from src.fares import fare


class Fares(unittest.TestCase):
    def test_rounds_to_the_nearest_cent(self):
        self.assertEqual([fare(1004), fare(1006), fare(2999)], [100, 101, 300])
