"""NewHope's CCA KEM, in its last revision (April 2020).

Ring-LWE: ML-KEM's algebra with one long polynomial in place of a matrix of short ones. There are
more coefficients than bits to send, so each bit is sent two or four times, and much more noise can
be borne.
"""
