"""Streamlined NTRU Prime, as submitted to round 3.

NTRU in a field: x^p - x - 1 has no factors modulo the prime q. That leaves an attacker no subring
to work in, and a port no NTT of its own. Nothing is added to a ciphertext: h r is rounded to
multiples of 3, and what the rounding takes away is the noise.
"""
