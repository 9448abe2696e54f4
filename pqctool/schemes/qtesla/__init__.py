"""qTESLA, in its last revision of round 2 (November 2019).

Fiat-Shamir with aborts, as in ML-DSA, but on Ring-LWE with Gaussian secrets, and with parameters
that its security proof holds for. The whole of t is in the public key, so there are no hints; and
that key is ten times the size of ML-DSA's.
"""
