"""ThreeBears, as updated in round 2 (July 2019).

Module-LWE on integers. Put x = 2^10 in a polynomial of 312 small coefficients, and it is one number
of 3120 bits; the ring is the integers modulo the prime x^312 - x^156 - 1. Small noise disturbs only
the low bits of each 10-bit digit, so the message goes in the top ones. Any long-integer multiplier
will do the work.
"""
