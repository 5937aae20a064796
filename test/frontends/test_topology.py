"""SCALE-Sim's topology files: each row becomes a layer with the MACs that its numbers give."""

import pytest

CONVOLUTIONS = (
    "Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter,"
    " Strides"
)


def topology(tosim, *lines):
    return tosim.write("topology.csv", "\n".join(lines) + "\n")


def layer_macs(tosim, *lines):
    layers = tosim.stats(topology(tosim, *lines), "--check")["layers"]
    # A layer is named after the tensor that it makes.
    return {layer["name"].removesuffix("/output"): layer["macs"] for layer in layers}


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        # The IFMAP includes its padding, so a 3x2 filter has 7x11 places on 9x12.
        ("9, 12, 3, 2, 4, 5, 1", 7 * 11 * 3 * 2 * 4 * 5),
        ("9, 12, 3, 2, 4, 5, 2", 4 * 6 * 3 * 2 * 4 * 5),
        # A last window that hangs over the edge counts: ceil(7 / 2) + 1 = 5 rows.
        ("10, 12, 3, 2, 4, 5, 2", 5 * 6 * 3 * 2 * 4 * 5),
    ],
)
def test_a_convolution_has_scale_sims_count_of_windows(tosim, numbers, expected):
    assert layer_macs(tosim, CONVOLUTIONS, f"first, {numbers},") == {"first": expected}


def test_a_layer_with_dp_in_its_name_is_depthwise(tosim):
    macs = layer_macs(tosim, CONVOLUTIONS, "DP1, 6, 6, 3, 3, 4, 2, 1")
    assert macs == {"DP1": 4 * 4 * 3 * 3 * 4 * 2}
    assert "DEPTHWISE_CONV2D" in tosim("inspect", "topology.csv").stdout


def test_a_batch_multiplies_the_work(tosim):
    rows = ["Layer, M, N, K, Batch Size", "one, 3, 5, 7,", "four, 3, 5, 7, 4"]
    assert layer_macs(tosim, *rows) == {"one": 3 * 5 * 7, "four": 4 * 3 * 5 * 7}


@pytest.mark.parametrize(
    "lines",
    [
        ["Layer, M, N, K", "product, 3, 5, 7"],
        ["Layer, K, M, N", "product, 7, 3, 5"],
        ["product, 3, 5, 7"],
        ["Layer;M;N;K", "# a remark", "", "product;3.0;5;7"],
    ],
    ids=["in order", "by title", "without a header", "from a spreadsheet"],
)
def test_a_gemm_takes_m_by_k_to_m_by_n(tosim, lines):
    assert layer_macs(tosim, *lines) == {"product": 3 * 5 * 7}
    assert "(int8 [3, 7])" in tosim("run", "topology.csv").stderr


def test_a_name_that_is_taken_gets_its_line_number(tosim):
    macs = layer_macs(tosim, "Layer, M, N, K", "twin, 2, 2, 2", "twin, 3, 3, 3")
    assert macs == {"twin": 2**3, "twin@3": 3**3}


def test_sparsity_is_not_applied_and_a_note_says_so(tosim):
    def notes(ratio):
        file = topology(tosim, "Layer, M, N, K, Sparsity", f"product, 4, 4, 4, {ratio}")
        return tosim("run", file).stderr

    assert "every layer runs dense" in notes("2:4")
    assert "dense" not in notes("1:1")


@pytest.mark.parametrize(
    ("titles", "cells", "expected"),
    [
        # A 3x2 filter on 9x12, from 4 channels to 6, has 7x11 places without these.
        ("Padding", "1", 9 * 13 * 6 * 4 * 6),
        ("pad_h, Pad W", "2, 0", 11 * 11 * 6 * 4 * 6),
        ("Padding, Padding Top", "0, 1", 8 * 11 * 6 * 4 * 6),
        ("Padding", "SAME", 9 * 12 * 6 * 4 * 6),
        ("Dilation", "2", 5 * 10 * 6 * 4 * 6),
        ("DilationW", "3", 7 * 9 * 6 * 4 * 6),
        ("Stride width", "2", 7 * 6 * 6 * 4 * 6),
        # The stated padding is all there is, so no window hangs over: (12 - 2) // 3 + 1 = 4.
        ("Stride width, Padding", "3, 0", 7 * 4 * 6 * 4 * 6),
        ("Groups", "2", 7 * 11 * 6 * 2 * 6),
        ("Groups, Padding, Dilation", ",,", 7 * 11 * 6 * 4 * 6),
    ],
)
def test_further_columns_are_honoured(tosim, titles, cells, expected):
    file = topology(tosim, f"{CONVOLUTIONS}, {titles}", f"c, 9, 12, 3, 2, 4, 6, 1, {cells}")
    assert tosim.stats(file, "--check")["macs"] == expected
    assert file not in tosim("run", file).stderr


def test_a_group_for_each_channel_is_depthwise(tosim):
    macs = layer_macs(tosim, f"{CONVOLUTIONS}, Groups", "c, 6, 6, 3, 3, 4, 8, 1, 4")
    assert macs == {"c": 4 * 4 * 3 * 3 * 8}


def test_columns_go_by_their_titles_in_any_order(tosim):
    header = "Stride height,Stride width,Out channels,In channels,Kernel size,Input size (px),Name"
    assert layer_macs(tosim, header, "1,2,5,4,3,7,c") == {"c": 5 * 3 * 3 * 3 * 4 * 5}
    assert "(int8 [1, 7, 7, 4])" in tosim("run", "topology.csv").stderr


def test_a_later_header_starts_another_table(tosim):
    lines = [CONVOLUTIONS, "c, 4, 4, 1, 1, 2, 3, 1", "Layer, K, N, M", "g, 7, 5, 3"]
    assert layer_macs(tosim, *lines) == {"c": 4 * 4 * 2 * 3, "g": 3 * 5 * 7}
    assert "(int8 [3, 7])" in tosim("run", "topology.csv").stderr


@pytest.mark.parametrize(
    ("lines", "note"),
    [
        ([f"{CONVOLUTIONS}, Pool stride", "c, 3, 1, 1, 1, 5, 7, 1, 2"], "no effect: 'Pool stride'"),
        (["Layer, M, N, K, Groups, K", "g, 3, 5, 7, 2, 9"], "no effect: 'Groups', 'K'"),
        (["Layer, M, N, K", "g, 3, 5, 7, 2"], "column 5, which has no title"),
        (["Layer, M, N, K,", "g, 3, 5, 7, 2:4,"], "every layer runs dense"),
        (["c, 3, 1, 1, 1, 5, 7, 1, 1:4"], "every layer runs dense"),
        ([CONVOLUTIONS.replace("Height", "Width"), "c, 3, 1, 1, 1, 5, 7, 1"], "in the order IFMAP"),
        (["Op, Rows, Columns, Depth", "g, 3, 5, 7"], "in the order M, N, K"),
        (["first, 3, five, 7", "g, 3, 5, 7"], "a layer's numbers: line 1 ('first')"),
    ],
)
def test_a_note_names_what_is_not_read(tosim, lines, note):
    assert note in tosim("run", topology(tosim, *lines)).stderr
    assert tosim.stats("topology.csv")["macs"] == 3 * 5 * 7


@pytest.mark.parametrize(
    "row", ["Total, 5, 8, 11", "TOTAL:, , , 129", "Sum, 5, 8, 11", "All layers, 5, , 11", ",5,8,11"]
)
def test_a_row_of_totals_is_no_layer(tosim, row):
    macs = layer_macs(tosim, "Layer, M, N, K", "a, 3, 5, 7", "b, 2, 3, 4", row)
    assert macs == {"a": 3 * 5 * 7, "b": 2 * 3 * 4}
    assert "totals and not layers: line 4" in tosim("run", "topology.csv").stderr


def test_a_layer_that_only_looks_like_a_total_runs(tosim):
    lines = ["Layer, M, N, K", "a, 1, 1, 1", "sum, 2, 2, 2", "c, 3, 3, 3"]
    assert layer_macs(tosim, *lines) == {"a": 1, "sum": 8, "c": 27}
    assert "the rows above: line 4 ('c')" in tosim("run", "topology.csv").stderr


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["Layer, M, N, K"], ["has a header but no layers"]),
        (["Layer, M, N, K", "a, 1, 1, 1", "b, 1, 0, 1"], ["line 3", "N is '0'"]),
        (["Layer, M, N, K", "a, 1, 1"], ["line 2", "K is missing"]),
        ([CONVOLUTIONS, "a, 2, 8, 3, 3, 1, 1, 1"], ["line 2", "3x3 filter does not fit the 2x8"]),
        ([CONVOLUTIONS.replace("Strides", "Padding"), "a, 8, 8, 3, 3, 1, 1, 1"], ["lacks Strides"]),
        ([f"{CONVOLUTIONS}, Groups", "a, 8, 8, 3, 3, 4, 6, 1, 4"], ["Groups is 4", "must divide"]),
        ([f"{CONVOLUTIONS}, Groups", "a, 1, 1, 1, 1, 4096, 4096, 1, 2048"], ["limit is 1024"]),
        ([f"{CONVOLUTIONS}, Dilation", "a, 8, 8, 3, 3, 1, 1, 1, 4"], ["once dilated"]),
        ([f"{CONVOLUTIONS}, Padding", "a, 8, 8, 3, 3, 1, 1, 1, -1"], ["Padding is '-1'"]),
        ([f"{CONVOLUTIONS}, Padding", "a, 1, 1, 1, 1, 1, 1, 3, 1"], ["wholly in the padding"]),
    ],
)
def test_a_bad_topology_is_refused(tosim, lines, words):
    tosim.refuses("run", topology(tosim, *lines), saying=["topology.csv", *words])
