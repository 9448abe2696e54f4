"""Round5's ring sets, as submitted to round 2, written from its specification of 28 March 2019.

Ring-LWR with sparse secrets of -1, 0 and 1: rounding is the noise, and products need only
additions. The "5d" sets add a code that mends five errors, and spend that margin on smaller keys.
"""
