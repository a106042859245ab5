"""Labels in CSV cells. A leading apostrophe keeps a spreadsheet from reading one as a formula."""

_FORMULA_STARTS = tuple("=+-@")


def to_cell(label: str) -> str:
    return f"'{label}" if label.lstrip("'").startswith(_FORMULA_STARTS) else label


def from_cell(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and cell.lstrip("'").startswith(_FORMULA_STARTS) else cell
