"""FrodoKEM: plain LWE, with no ring. It pays for that caution with keys ten times as large.

eFrodoKEM is the round-3 submission. FrodoKEM is the later revision, which adds a salt so that one
public key can safely take many ciphertexts.
"""
