"""Fonts that draw other signs than the characters that are stored: "5 mg" with the m in Symbol shows "5 μg"."""

UNKNOWN = "\ufffd"

_PRIVATE_START = 0xF000  # Word may add this to the code of a sign
_SHARED = " !#%&()+,./0123456789:;<=>?[]_{|}"
_SIGNS = {
    "symbol": {
        **dict(zip(_SHARED, _SHARED)),
        **dict(zip("abcdefghijklmnopqrstuvwxyz", "αβχδεφγηιϕκλμνοπθρστυϖωξψζ")),
        **dict(zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ")),
        **dict(zip("*-~\xa0\xa2\xa3\xa5\xac\xae\xb0\xb1\xb2\xb3\xb4\xb7\xb8\xb9\xbb\xbe", "*−∼€′≤∞←→°±″≥×•÷≠≈—")),
        **dict(zip("\xd2\xd3\xd4\xd6\xd7\xe2\xe3\xe4\xe5", "®©™√⋅®©™∑")),
    },
    "wingdings": dict(zip(" (*JLlnoqx\x9f\xa7\xa8\xd8\xdf\xe0\xe8\xfb\xfc\xfd\xfe", " ☎✉☺☹●■☐☐☒•▪☐➢←→→✗✓☒☑")),
    "wingdings 2": dict(zip(" OPQRST\xa3", " ✗✓☒☑☒☒☐")),
    "wingdings 3": {" ": " "},
    "webdings": {" ": " "},
}


def as_drawn(text: str, font: str) -> str:
    """A sign that is not known becomes UNKNOWN."""
    if (signs := _SIGNS.get(font.lower())) is None:
        return text
    plain = (chr(ord(sign) - _PRIVATE_START) if "\uf000" <= sign <= "\uf0ff" else sign for sign in text)
    return "".join(signs.get(sign, UNKNOWN) if sign <= "\xff" else sign for sign in plain)
