"""A comparison of recipes as text, CSV or LaTeX. Recipes' names stay text in all three."""

import pandas as pd

from pokerbeliefs.report.comparison import Comparison

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " "}
    | {"²": "$^2$", "±": r"$\pm$", "\N{MINUS SIGN}": "$-$"}
)


def readable(comparison: Comparison) -> pd.DataFrame:
    """The table with each cell as text, and each measure named once."""
    table = comparison.table

    def numbers(column: str, form: str = "{:z.3f}") -> pd.Series:
        shown = table[column].map(form.format).str.replace("-", "\N{MINUS SIGN}")
        return shown.where(table[column].notna(), "")

    interval = numbers("low", " [{:z.3f}, ") + numbers("high", "{:z.3f}]")
    return pd.DataFrame(
        {
            "Measure": table["measure"].mask(table["measure"].duplicated(), ""),
            "Recipe": table["recipe"],
            "Seeds": table["seeds"].astype(str),
            "Mean ± SD": numbers("mean") + numbers("seed_sd", " ± {:.3f}"),
            "Less the first [95%]": numbers("difference", "{:+z.3f}") + interval,
            "Verdict": table["verdict"].fillna("")
            + table["paired"].map({False: ", unpaired"}).fillna(""),
        }
    )


def as_text(comparison: Comparison) -> str:
    cells = readable(comparison)
    columns = [pd.Series([name, *cells[name]]) for name in cells]
    padded = (column.str.ljust(column.str.len().max()) for column in columns)
    lines = ("  ".join(row).rstrip() for row in zip(*padded, strict=True))
    return "\n".join([*lines, "", *comparison.conclusions])


def as_csv(comparison: Comparison) -> str:
    # A spreadsheet would run a cell that starts with one of these as a formula.
    return comparison.table.replace(r"^([=+\-@\t\r])", r"'\1", regex=True).to_csv(index=False)


def as_latex(comparison: Comparison) -> str:
    """A `tabular` that needs the package booktabs."""
    cells = readable(comparison)
    header, *rows = (
        " & ".join(cell.translate(_LATEX) for cell in row) + r" \\"
        for row in (cells.columns, *cells.to_numpy())
    )
    top = [r"\begin{tabular}{llrlll}", r"\toprule", header, r"\midrule"]
    return "\n".join([*top, *rows, r"\bottomrule", r"\end{tabular}", ""])
