import pytest
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import write_metrics
from pokerbeliefs.report.drawing import save_figure


@pytest.mark.parametrize("titles", [True, False])
def test_a_figure_has_its_title_unless_titles_are_off(settings, tmp_path, monkeypatch, titles):
    row = {"features": "trained", "variant": "all", "value": 0.9, "low": 0.8, "high": 1.0}
    table, drawn = tmp_path / "metrics.parquet", []
    write_metrics([row], table, dataset="simulated", metric="card_gap_closed")
    monkeypatch.setattr(Figure, "savefig", lambda figure, _: drawn.append(figure))
    style = settings.figures.model_copy(update={"titles": titles})
    save_figure("card_gap", [table], [], style, [tmp_path / "figure.png"])
    assert bool(drawn[0].get_suptitle()) == titles
    assert drawn[0].axes[0].get_title() == "all decisions"
