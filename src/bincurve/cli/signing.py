"""The commands that use a core as a token does: on files of keys, messages and signatures."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from bincurve.cli import arguments, output
from bincurve.cli.arguments import AsJson, ChosenCurve, CoreFolder, Port
from bincurve.errors import BadInput, excerpt
from bincurve.formats import key_file, operands, signing_files, text
from bincurve.formats.key_file import KeyFile
from bincurve.host.connection import Connection, connected

Key = Annotated[Path | None, typer.Option("--key", metavar="FILE", help="A private key.")]
Label = Annotated[str | None, typer.Option(metavar="TEXT", help="Of a key that the core derives.")]
Public = Annotated[Path, typer.Option(metavar="FILE", help="A public key or a certificate.")]
Message = Annotated[Path | None, typer.Argument(metavar="FILE", help="What is signed.")]
Digest = Annotated[str | None, typer.Option(metavar="HEX", help="In place of a FILE.")]
Hash = Annotated[str | None, typer.Option("--hash", help="For the FILE. Default: sha256.")]
Output = Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="Where to write.")]

_SIMULATED_KEY = "a simulated core has a secret that everyone knows, so this key protects nothing"
_LONGEST_SIGNATURE = 600  # bytes


@contextmanager
def _connection(
    path: Path,
    chosen: str | None,
    port: str | None,
    key: KeyFile | None = None,
    label: str | None = None,
    public: KeyFile | None = None,
) -> Iterator[Connection]:
    folder = arguments.open_folder(path)
    on = folder.choose_for_keys(chosen, operands.curves_of_files(key, public))
    with output.showing_progress(), connected(folder, on, port) as connection:
        yield connection
    if label is not None and not port:
        output.print_problem("warning", _SIMULATED_KEY)


def _private(key: Path | None, label: str | None) -> KeyFile | None:
    if (key is None) == (label is None):
        raise BadInput("give either --key FILE or --label TEXT")
    return key_file.read(key) if key else None


def _digest(core: Connection, file: Path | None, typed: str | None, name: str | None) -> bytes:
    if file is None and typed is not None and name is None:
        digits = text.hex_digits(typed)
        if digits is None or len(digits) % 2:
            raise BadInput("--digest takes whole bytes, in hex")
        return bytes.fromhex(digits)
    if file is None or typed is not None:
        raise BadInput("give either a FILE, with any --hash, or --digest HEX")
    if name is None and signing_files.is_dstu(core.curve):
        raise BadInput("DSTU 4145's own hashes are not built in: give --digest HEX, or a --hash")
    spelled = (name or "sha256").lower().replace("sha-", "sha").replace("-", "_")
    offered = sorted(each for each in hashlib.algorithms_guaranteed if "shake" not in each)
    if spelled not in offered:
        raise BadInput(f"there is no hash {excerpt(name)}; there are {', '.join(offered)}")
    with file.open("rb") as message:
        return hashlib.file_digest(message, spelled).digest()


def _check_output(file: Path, kind: str, is_of_kind: bool, *inputs: Path | None) -> None:
    if any(each and each.exists() and file.exists() and file.samefile(each) for each in inputs):
        raise BadInput(f"that would overwrite the input {file}")
    if _old_contents(file) and not is_of_kind:
        raise BadInput(f"that would overwrite {file}, which is not {kind}")


def _old_contents(file: Path) -> bytes:
    if not file.is_file():
        return b""
    with file.open("rb") as old:
        return old.read(4096)


def public_key(
    path: CoreFolder,
    file: Output,
    key: Key = None,
    label: Label = None,
    chosen: ChosenCurve = None,
    port: Port = None,
) -> None:
    """Write the public key of a private one."""
    private, old = _private(key, label), _old_contents(file)
    is_public = old.startswith(b"-----BEGIN PUBLIC KEY") and old.count(b"-----BEGIN") == 1
    _check_output(file, "a public key", is_public, key)
    with _connection(path, chosen, port, private, label) as core:
        file.write_bytes(core.public_key(private, label=label))


def sign(
    path: CoreFolder,
    file: Output,
    message: Message = None,
    key: Key = None,
    label: Label = None,
    digest: Digest = None,
    hash_name: Hash = None,
    chosen: ChosenCurve = None,
    port: Port = None,
) -> None:
    """Sign a file or a digest: by DSTU 4145 on its curves, and else by ECDSA."""
    private = _private(key, label)
    _check_output(
        file, "a signature", signing_files.is_signature(_old_contents(file)), key, message
    )
    with _connection(path, chosen, port, private, label) as core:
        file.write_bytes(core.sign(_digest(core, message, digest, hash_name), private, label=label))


def check_signature(
    path: CoreFolder,
    public: Public,
    signature: Annotated[Path, typer.Option(metavar="FILE", help="In DER.")],
    message: Message = None,
    digest: Digest = None,
    hash_name: Hash = None,
    chosen: ChosenCurve = None,
    port: Port = None,
) -> None:
    """Check a signature. The exit status is 0 if it is good, and 1 if it is not."""
    key, given = key_file.read(public), text.read_bytes(signature, _LONGEST_SIGNATURE)
    with _connection(path, chosen, port, public=key) as core:
        is_good = core.check_signature(_digest(core, message, digest, hash_name), given, key)
    print("The signature is good." if is_good else "The signature is bad.")
    raise typer.Exit(0 if is_good else 1)


def agree(
    path: CoreFolder,
    public: Public,
    key: Key = None,
    label: Label = None,
    cofactor: Annotated[bool, typer.Option("--cofactor", help="The x of hdQ, not of dQ.")] = False,
    chosen: ChosenCurve = None,
    port: Port = None,
    as_json: AsJson = False,
) -> None:
    """Print the secret that ECDH shares with the owner of a public key."""
    private, peer = _private(key, label), key_file.read(public)
    with _connection(path, chosen, port, private, label, peer) as core:
        secret = core.agree(peer, private, label=label, cofactor=cofactor).hex()
    if as_json:
        output.print_json({"secret": secret})
    else:
        print(secret)
