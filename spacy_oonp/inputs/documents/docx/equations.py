"""Write a part of a Word equation on one line."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from ..marks import lowered, raised
from .package import setting

_SEQUENCES = ("m_oMath", "m_oMathPara", "m_e", "m_num", "m_den", "m_sub", "m_sup", "m_deg", "m_lim", "m_fName")


def equation_text(element: Element, text_of: Callable[[Element], str]) -> str:
    """`text_of` gives the text of any child."""
    parts = [(child.tag, text_of(child)) for child in element if not child.tag.endswith("Pr")]
    named = dict(parts)
    scripts = lowered(named.get("m_sub", "")) + raised(named.get("m_sup", ""))
    body = named.get("m_e", "")
    match element.tag:
        case "m_f":
            # The space keeps the 3 of three and a half out of the numerator.
            return f" {_grouped(named.get('m_num', ''))}/{_grouped(named.get('m_den', ''))} "
        case "m_sSup" | "m_sSub" | "m_sSubSup":
            return body + scripts
        case "m_rad":
            return f" {raised(named.get('m_deg', ''))}√{_grouped(body)}"
        case "m_nary":
            return f"{setting(element, 'm_naryPr/m_chr', '∫')}{scripts} {body}"
        case "m_d":
            inside = setting(element, "m_dPr/m_sepChr", "|").join(text for _, text in parts)
            return setting(element, "m_dPr/m_begChr", "(") + inside + setting(element, "m_dPr/m_endChr", ")")
    # The parts of any other structure, such as the cells of a matrix, stand apart.
    return ("" if element.tag in _SEQUENCES else " ").join(text for _, text in parts)


def _grouped(text: str) -> str:
    return text if text.replace(".", "").replace(",", "").isalnum() else f"({text.strip()})"
