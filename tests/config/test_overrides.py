import pytest

from hexlab import HexlabError
from hexlab.config.overrides import Sweep, parse_overrides


@pytest.mark.parametrize(
    ("word", "key", "value"),
    [
        ("player@a=uct", "a", "uct"),
        ("a.time=1e-2", "a.time", 0.01),
        ("a.threshold=0,30", "a.threshold", Sweep((0, 30))),
        ("size=range(5,10,2)", "size", Sweep((5, 7, 9))),
        (
            "players=[uct,{player:phased,depth:2}]",
            "players",
            ["uct", {"player": "phased", "depth": 2}],
        ),
        ("sprt={elo0:-5,elo1:35}", "sprt", {"elo0": -5, "elo1": 35}),
        ("out=我的 runs/a=1,é (new)", "out", "我的 runs/a=1,é (new)"),
        (r"out=C:\runs\one", "out", r"C:\runs\one"),
        ("a.weights=~/net.onnx", "a.weights", "~/net.onnx"),
        ("a.weights=net (1).onnx", "a.weights", "net (1).onnx"),
        ("a.weights=O'Brien/net[1].onnx", "a.weights", "O'Brien/net[1].onnx"),
        (r"a.weights=\\server\share\n.onnx", "a.weights", r"\\server\share\n.onnx"),
        (
            r"a.weights=C:\甲\a.onnx,~/b (2).onnx",
            "a.weights",
            Sweep((r"C:\甲\a.onnx", "~/b (2).onnx")),
        ),
        (
            r"a.command=[C:\Program Files (x86)\e.exe,--net=\\pc\x\,~/y,1.10]",
            "a.command",
            [r"C:\Program Files (x86)\e.exe", r"--net=\\pc\x,~/y", "1.10"],
        ),
        (r"a={player:zero, weights:D:\new\}", "a", {"player": "zero", "weights": "D:\\new\\"}),
        ("a.label=choice(甲,'x, y')", "a.label", Sweep(("甲", "x, y"))),
        ("b.playouts=${oc.decode:${oc.env:N,5}}", "b.playouts", "${oc.decode:${oc.env:N,5}}"),
        ("a.label=100% 新", "a.label", "100% 新"),
    ],
)
def test_values(word, key, value):
    assert parse_overrides([word]) == {key: value}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["games=2", "games=4"], "given twice"),
        (["games"], "expected KEY=VALUE"),
        (["games="], "no value"),
        (["players=[uct"], "check its brackets"),
        (["a=" + "[" * 5000], "check its brackets"),
        (["seed=range(0,1000000000000)"], "limit of 1,000"),
    ],
)
def test_mistakes(words, cause):
    with pytest.raises(HexlabError, match=cause):
        parse_overrides(words)
