import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refscout.markup import field_text, html_to_text, plain_text

LATEX = [
    (r"Error fell 12% in R&D trials.", "Error fell 12% in R&D trials."),
    (r"Cell \& Tissue, 5\% of \#1 a\_b", "Cell & Tissue, 5% of #1 a_b"),
    (r"Mart{\'\i}n Mart\'{\i}n Mart\'in Mart\'\i n", "Martín Martín Martín Martín"),
    (r"M\"uller {\v S}koda Fran\c{c}ois Erd\H{o}s {\'{e}}t\'e", "Müller Škoda François Erdős été"),
    (r"Stra\ss e {\L}ukasz S{\o}ren \AA{}s", "Straße Łukasz Søren Ås"),
    (r"The \textsc{Foo} \mytool{} model", "The Foo mytool model"),
    (r"The \mytool model, {\em in vivo} and \emph{\textbf{x}}", "The mytool model, in vivo and x"),
    (r"{CO}$_{\textrm{2}}$ and 10$^{3}$", "CO2 and 103"),
    (r"$\alpha$-helix, $k$-means, $\ell_1$, $O(n \log n)$", "α-helix, k-means, ℓ1, O(n log n)"),
    (r"$\frac{1}{2}$ of $$x \leq y$$ or \(z\)", "1/2 of x ≤ y or z"),
    (r"$\sim$10 and $3\times$4, p$<$0.05, $2$ ways", "~10 and 3×4, p<0.05, 2 ways"),
    (r"$\alpha$$\beta$ cells", "αβ cells"),
    (r"It costs $5 or $10, \emph{not} US$3-US$4", "It costs $5 or $10, not US$3-US$4"),
    (r"From 5$ to 10$ and \$7", "From 5$ to 10$ and $7"),
    (r"Save $5 with $k$ agents", "Save $5 with k agents"),
    (r"pages 1--2 --- ``so'' Fig.~3 is ~5 m", "pages 1–2 — “so” Fig. 3 is ~5 m"),
    (r"\url{http://a.org/~b_c--d} \href{http://a.org}{here}", "http://a.org/~b_c--d here"),
    (r"{\textless}i{\textgreater}E. coli{\textless}/i{\textgreater} {\&}amp; us", "E. coli & us"),
    (r"{\noopsort{a}}Zed \{x\} snake_case", "Zed {x} snake_case"),
]
HTML = [
    ("CO<sub>2</sub> in <i>Acropora</i>", "CO2 in Acropora"),
    ("<jats:title>Aims</jats:title><jats:p>One.</jats:p><p class=x>Two", "Aims One. Two"),
    ("p < 0.05, a<b and c>d, the <mask> token", "p < 0.05, a<b and c>d, the <mask> token"),
    ("&lt;p&gt;Tom &amp;amp; Jerry&#39;s&lt;/p&gt;", "Tom & Jerry's"),
    ("R&notes &nothing; x &lt; y", "R&notes &nothing; x < y"),
    ("e\u0301 soft\xadly\x00\u00a0 a\r\nb", "é softly a b"),
]


@pytest.mark.parametrize(("markup", "text"), LATEX + HTML)
def test_plain_text(markup, text):
    assert plain_text(markup) == text


@pytest.mark.parametrize(("markup", "text"), HTML)
def test_html_to_text(markup, text):
    assert html_to_text(markup) == text


def test_a_field_is_latex_only_when_it_plainly_is():
    assert field_text(r"Sets {a, b} in C:\data -- $5") == r"Sets {a, b} in C:\data -- $5"
    assert field_text(r"An $\epsilon$-greedy \textbf{rule}") == "An ϵ-greedy rule"


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"\\{}$~^_&;<>'\" ai1", r"\frac", r"\url", "&#", "<i>"])))
def test_any_markup_gives_tidy_text(pieces):
    text = plain_text("".join(pieces))
    assert text == " ".join(text.split())
