from hypothesis import given
from hypothesis import strategies as st

from hexlab.records import Record, parse_records, sgf, sgf_writing
from hexlab.records.formats import parse_trees
from hexlab.records.record import Variation


def lines(text):
    (tree,) = parse_trees(text.encode(), "a.sgf")
    return [(" ".join(record.moves), record.result, comments) for record, comments, *_ in tree]


def test_each_variation_is_a_line_and_a_comment_follows_its_move():
    text = "(;RE[W+]C[start];C[why\r\nso]B[a1](;W[b1](;B[c1])(;B[c2]C[x]))(;W[resign]C[early]))"
    first = {0: "start", 1: "why\nso"}
    assert lines(text) == [
        ("a1 b1 c1", "white", first),
        ("a1 b1 c2", None, first | {3: "x"}),
        ("a1", "black", first | {1: "why\nso\nearly"}),
    ]


def test_a_bad_variation_or_too_many_cost_only_themselves(caplog, monkeypatch):
    text = "(;B[a1](;W[b1])(;W[a1])(;W[c1])(;W[d1]))"
    monkeypatch.setattr(sgf, "MAX_VALUES", 5)
    assert [moves for moves, *_ in lines(text)] == ["a1 b1", "a1 c1"]
    assert "left out: 1 (the first has move 2: a1 is already taken)" in caplog.text
    assert "past the limit of 5 values" in caplog.text


_LINE = st.tuples(
    st.lists(st.sampled_from(["a1", "a2", "b1", "b2"]), unique=True).map(tuple),
    st.sampled_from([(), ("c3",)]),
)


@given(st.lists(_LINE, min_size=1, unique=True), st.text("a]\\\n好 ;(").map(lambda t: f"x{t}"))
def test_any_tree_is_read_as_it_was_written(starts, text):
    tree = [
        Variation(
            Record(moves, size=3, setup_black=stones),
            {ply: f"{text}{stones}{moves[:ply]}" for ply in range(0, len(moves) + 1, 2)},
        )
        for moves, stones in starts
    ]
    written = sgf_writing.encode(tree)
    (read,) = parse_trees(written, "a.sgf")
    assert read[0] == tree[0]
    assert sorted(read, key=repr) == sorted(tree, key=repr)
    assert parse_records(written, "a.sgf") == [tree[0].record]
