"""The house's own certificate authority, for a server with no proxy in front of it.

A tablet installs the authority's certificate once. The server's own certificates are made from it
as they are needed, so a new address or a renewal asks nothing of the tablets.
"""

import socket
import ssl
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Final

import ifaddr
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from django.conf import settings

from casino import keys
from paigow.errors import BadInput

PEM: Final = serialization.Encoding.PEM

# The authority can vouch only for these and for the server's names when it was made, so its key is
# of no use for posing as a public site to a tablet.
_PRIVATE_DOMAINS: Final = ("localhost", "local", "lan", "internal", "home.arpa")
_PRIVATE_NETWORKS: Final = (
    *("10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12"),
    *("192.168.0.0/16", "::1/128", "fc00::/7", "fe80::/10"),
)
_AUTHORITY_LIFE: Final = timedelta(days=20 * 365)
_SERVER_LIFE: Final = timedelta(days=365)
# A tablet's clock may be behind the server's.
_BACKDATED: Final = timedelta(days=2)


@dataclass(frozen=True)
class Authority:
    certificate: x509.Certificate
    key: ec.EllipticCurvePrivateKey

    @property
    def name(self) -> str:
        return str(self.certificate.subject.get_attributes_for_oid(NameOID.COMMON_NAME)[0].value)

    @property
    def fingerprint(self) -> str:
        return self.certificate.fingerprint(hashes.SHA256()).hex(" ").upper()

    def covers(self, host: str) -> bool:
        limits = self.certificate.extensions.get_extension_for_class(x509.NameConstraints).value
        permitted = limits.permitted_subtrees or []
        name = _general_name(host)
        if isinstance(name, x509.IPAddress):
            networks = (one.value for one in permitted if isinstance(one, x509.IPAddress))
            return any(ip_address(host) in ip_network(network) for network in networks)
        domains = (one.value for one in permitted if isinstance(one, x509.DNSName))
        return any(f".{name.value}".endswith(f".{domain}") for domain in domains)

    def server_context(self, hosts: Iterable[str]) -> ssl.SSLContext:
        """TLS with a new certificate, for those of these names and addresses that it covers."""
        key = ec.generate_private_key(ec.SECP256R1())
        names = [_general_name(host) for host in dict.fromkeys(hosts) if self.covers(host)]
        certificate = (
            _unsigned(_subject("Chung server"), key, _SERVER_LIFE, is_authority=False)
            .issuer_name(self.certificate.subject)
            .add_extension(x509.SubjectAlternativeName(names), critical=False)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
            .add_extension(
                x509.AuthorityKeyIdentifier.from_issuer_public_key(self.key.public_key()),
                critical=False,
            )
            .sign(self.key, hashes.SHA256())
        )
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        with tempfile.NamedTemporaryFile() as file:  # the ssl module loads only from a file
            file.write(_pem(key, certificate, self.certificate))
            file.flush()
            context.load_cert_chain(file.name)
        return context


def path() -> Path:
    return Path(settings.CHUNG_DATA, "keys", "authority.pem")


def authority() -> Authority:
    """It is made on first use."""
    content = keys.read_or_make(path(), _new_authority).encode()
    try:
        certificate = x509.load_pem_x509_certificate(content)
        key = serialization.load_pem_private_key(content, None)
        if not isinstance(key, ec.EllipticCurvePrivateKey):
            raise ValueError("its key is not one that Chung made")
    except ValueError:
        raise BadInput(
            "certificate-damaged",
            f"{path()} is damaged: delete it, then install the new certificate on each tablet",
        ) from None
    return Authority(certificate, key)


def chosen_hosts() -> list[str]:
    """The names in CHUNG_HOSTS and loopback's, as a certificate spells them."""
    hosts = (host.strip("[]").lower() for host in settings.ALLOWED_HOSTS if host != "*")
    return [f"*{host}" if host.startswith(".") else host for host in hosts]


def server_names() -> list[str]:
    machine = socket.gethostname().lower()
    return [*chosen_hosts(), machine, f"{machine.partition('.')[0]}.local"]


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, other than loopback."""
    found = (one.ip for adapter in ifaddr.get_adapters() for one in adapter.ips)
    return [ip for ip in found if isinstance(ip, str) and not ip_address(ip).is_loopback]


def _new_authority() -> str:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = _subject(f"Chung house {datetime.now(UTC):%Y-%m-%d %H:%M}")
    hosts = dict.fromkeys(
        [*_PRIVATE_DOMAINS, *_PRIVATE_NETWORKS, *server_names(), *network_addresses()]
    )
    certificate = (
        _unsigned(subject, key, _AUTHORITY_LIFE, is_authority=True)
        .issuer_name(subject)
        .add_extension(x509.NameConstraints(list(map(_subtree, hosts)), None), critical=True)
        .sign(key, hashes.SHA256())
    )
    return _pem(key, certificate).decode()


def _unsigned(
    subject: x509.Name, key: ec.EllipticCurvePrivateKey, life: timedelta, *, is_authority: bool
) -> x509.CertificateBuilder:
    start = datetime.now(UTC) - _BACKDATED
    usage = x509.KeyUsage(
        digital_signature=True,
        key_cert_sign=is_authority,
        crl_sign=is_authority,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + life)
        .add_extension(usage, critical=True)
        .add_extension(x509.BasicConstraints(is_authority, 0 if is_authority else None), True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _subject(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _general_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())


def _subtree(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_network(host))
    except ValueError:
        return _general_name(host.removeprefix("*."))


def _pem(key: ec.EllipticCurvePrivateKey, *certificates: x509.Certificate) -> bytes:
    secret = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + b"".join(certificate.public_bytes(PEM) for certificate in certificates)
