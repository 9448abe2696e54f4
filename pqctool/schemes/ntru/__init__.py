"""NTRU, as submitted to round 3, in its HPS and HRSS forms.

The public key is a quotient of small polynomials, h = 3g/f. So f c = 3 g r + f m for a ciphertext
c = r h + m, and that is so small that it holds over the integers, not only modulo q. Modulo 3 it is
then f m. The parameters make this certain: decryption never fails.

x^n - 1 = (x - 1) Phi, and inverses are taken modulo Phi = 1 + x + ... + x^(n-1).
"""
