"""This computer's address, its sockets, and the certificate that a phone's camera needs."""

import errno
import ipaddress
import re
import socket
from datetime import UTC, datetime, timedelta
from pathlib import Path

import ifaddr

from companion.core.errors import RefusalError

_VIRTUAL = re.compile(
    r"(?i)docker|veth|virbr|vmnet|vbox|virtual|^br-|bridge|vnic|hyper-v|tun|tap|^wg|tailscale|zerotier|vpn"
)


def local_addresses() -> list[str]:
    """From the interfaces, the likeliest Wi-Fi first; nothing is sent to find out."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        for address in (ipaddress.IPv4Address(ip.ip) for ip in adapter.ips if isinstance(ip.ip, str)):
            if not address.is_loopback and not address.is_link_local:
                # A computer is the first address only of a network that it has made itself, as for a virtual machine.
                virtual = bool(_VIRTUAL.search(adapter.nice_name)), address.packed[-1] == 1
                ranked.append((virtual, not address.is_private, not str(address).startswith("192.168."), str(address)))
    return [address for *_, address in sorted(ranked)]


def public_name(host: str) -> str:
    if host in ("0.0.0.0", "::", ""):
        return next(iter(local_addresses()), "127.0.0.1")
    return f"[{host}]" if ":" in host else host


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        server = socket.create_server(
            (host, port), family=family, dualstack_ipv6=host == "::" and socket.has_dualstack_ipv6()
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise RefusalError("port_in_use", port=port, other=port + 2) from None
        raise RefusalError("cannot_listen", host=host, port=port, cause=error) from None
    # Connections inherit this. Without it, each answer waits some 40 ms for the phone's acknowledgement.
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return server


def is_this_computer(address: str) -> bool:
    return address.removeprefix("::ffff:") in ("127.0.0.1", "::1", *local_addresses())


def has_certificate(folder: Path) -> bool:
    return any(folder.glob("certificate-*.pem"))


def certificate(folder: Path, name: str) -> Path:
    """A self-signed key and certificate for this address, kept so that each phone warns only once."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.x509.oid import ExtendedKeyUsageOID

    path, now = folder / f"certificate-{re.sub(r'[^0-9A-Za-z.]', '-', name)}.pem", datetime.now(UTC)
    if path.exists() and path.stat().st_size and now.timestamp() - path.stat().st_mtime < 360 * 24 * 3600:
        return path
    try:
        alternative: x509.GeneralName = x509.IPAddress(ipaddress.ip_address(name.strip("[]")))
    except ValueError:
        alternative = x509.DNSName(name)
    key, subject = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=tablecop")
    signed = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=390))
        .add_extension(x509.SubjectAlternativeName([alternative]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.touch(mode=0o600)
    path.write_bytes(secret + signed.public_bytes(pem))
    return path
