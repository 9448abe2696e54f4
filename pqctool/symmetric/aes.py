"""AES (FIPS 197) from pycryptodome, as steps. Schemes use it like a hash: to stretch a seed."""

from contextlib import AbstractContextManager

from Crypto.Cipher import AES

from pqctool.observe import step

TAG_BYTES = 16


def encrypt_blocks(key: bytes, blocks: bytes) -> bytes:
    with _step(key, "block by block"):
        return AES.new(key, AES.MODE_ECB).encrypt(blocks)


def keystream(key: bytes, length: int) -> bytes:
    """Counter mode, from a counter of zero."""
    with _step(key, "CTR"):
        return AES.new(key, AES.MODE_CTR, nonce=b"").encrypt(bytes(length))


def seal(key: bytes, nonce: bytes, message: bytes) -> bytes:
    """GCM (SP 800-38D): the ciphertext, then its tag."""
    with _step(key, "GCM"):
        return b"".join(AES.new(key, AES.MODE_GCM, nonce=nonce).encrypt_and_digest(message))


def unseal(key: bytes, nonce: bytes, sealed: bytes) -> bytes | None:
    """The message, or None if the tag is wrong."""
    with _step(key, "GCM"):
        cipher = AES.new(key, AES.MODE_GCM, nonce=nonce)
        try:
            return cipher.decrypt_and_verify(sealed[:-TAG_BYTES], sealed[-TAG_BYTES:])
        except ValueError:
            return None


def _step(key: bytes, label: str) -> AbstractContextManager[None]:
    return step(f"AES-{8 * len(key)}", "FIPS 197", kind="hashing", label=label)
