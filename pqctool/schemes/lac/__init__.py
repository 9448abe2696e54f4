"""LAC, as submitted to round 2.

Ring-LWE with a modulus of one byte, q = 251. With so little room for noise some bits do arrive
wrong, and a BCH code mends them.

No official known answers were found; ours were regenerated from a third party's copy of the
submitted code. That code has two bugs, both kept here because its answers depend on them: see
`sampling.random_bytes` and `kem.compress`.
"""
