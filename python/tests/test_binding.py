import cleave
import pytest
from cleave._native import ROOT, call, context, create, lib, new


def test_every_declared_function_is_in_the_library():
    names = dir(lib)
    assert {"clv_render", "clv_display_list_create", "CLV_MAX_TEXELS"} <= set(names)
    for name in names:
        getattr(lib, name)


def test_a_failure_is_raised_with_its_message():
    scene = create("clv_scene", context())
    assert call(lib.clv_node_add, scene, ROOT, new("clv_node")) == 1
    with pytest.raises(cleave.Error, match="99"):
        call(lib.clv_node_add, scene, 99, new("clv_node"))
