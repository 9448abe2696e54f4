"""Falcon's two sets (Falcon 1.2, Table 3.3)."""

from dataclasses import dataclass

Q = 12289
NONCE_BYTES = 40


@dataclass(frozen=True)
class Parameters:
    log_n: int
    fg_bits: int  # of each stored coefficient of f and g; F has 8
    # The width of a signature's Gaussian and the least that a leaf may ask for, to the last bit.
    inverse_sigma: float
    sigma_min: float
    norm_bound: int  # floor(beta^2)
    longest_signature: int  # that any vector within the bound can need

    @property
    def n(self) -> int:
        return 1 << self.log_n


PARAMETERS = {
    "Falcon-512": Parameters(9, 6, 0.006033669668157724, 1.2778336969128337, 34034726, 752),
    "Falcon-1024": Parameters(10, 5, 0.005938645309533116, 1.298280334344292, 70265242, 1462),
}
