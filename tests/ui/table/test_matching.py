from dataclasses import replace

import bnstudio as bn
from bnstudio.data.matching import encode_for
from bnstudio.kernels.marks import MISSING


def test_columns_and_values_are_matched_to_a_network(preview):
    preview.open("survey.csv", "Lung,tobacco,xray\nyes,yes,pos\nno,no,neg\nno,yes,unread\n")
    assert not preview.page.tabs["Matching"].isVisible()
    preview.session.edit("Add nodes", replace(bn.load_project("asia"), recipe=preview.source.recipe))
    preview.user.settle()
    preview.user.click_button("Matching")
    nodes, detail = preview.page.matching.list, preview.page.matching.detail

    def rows():
        return [[nodes.topLevelItem(r).text(c) for c in range(3)] for r in range(nodes.topLevelItemCount())]

    def select(name):
        label = preview.session.network.node(name).label
        preview.click_row(nodes, [row[0] for row in rows()].index(label))

    assert rows()[0][1:] == ["xray", "No state for “pos”, “neg” and “unread”"]
    assert rows()[-1][1:] == ["Lung", "Matched"]
    for value, state in (("pos", "yes"), ("neg", "no"), ("unread", "Treat as missing")):
        preview.user.choose(detail.states[value], state)
    select("smoke")
    preview.user.choose(detail.column, "tobacco")
    select("lung")
    preview.user.choose(detail.column, "No column")
    network = preview.session.network
    codes = encode_for(preview.source.dataset, network).codes
    matched = [codes[network.position(name)].tolist() for name in ("xray", "smoke", "lung")]
    assert matched == [[0, 1, MISSING], [0, 1, 0], [MISSING] * 3]
    assert preview.page.matching.summary.text() == "2 of 8 nodes matched."
