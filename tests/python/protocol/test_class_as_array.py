"""The `__array__` of `#[dlpack_methods]`, which gives way to whatever a class has itself."""

import numpy as np
import probe
import pytest
from support.counting import address, alive


def test_asarray_shares_the_numbers_and_borrows_the_object():
    grid = probe.Grid([1, 2, 3, 4])
    array = np.asarray(grid)
    assert (array.dtype, array.tolist()) == (np.float32, [[1, 2], [3, 4]])
    assert (address(array), array.flags.writeable) == (grid.address(), False)
    with pytest.raises(RuntimeError, match="borrowed"):
        grid.extend([5, 6])
    del array
    grid.extend([5, 6])
    array = np.asarray(grid)
    del grid
    assert (alive(), array.sum()) == (1, 21)


@pytest.mark.parametrize("take", [np.array, lambda x: np.asarray(x, np.float64)])
def test_a_copy_lets_go_of_the_object(take):
    grid = probe.Grid([1, 2])
    array = take(grid)
    grid.extend([3, 4])
    array += 1
    assert array.tolist() == [[2, 3]]


def test_a_refusal_is_raised_and_not_boxed():
    with pytest.raises(ValueError, match="Grid"):
        np.asarray(probe.Grid([1, 2, 3]))
    grid = probe.Grid([1, 2])
    with pytest.raises(RuntimeError, match="borrowed"):
        grid.while_mutable(lambda: np.asarray(grid))


def test_a_class_keeps_its_own():
    for own in (probe.Own, probe.OwnRenamed, probe.Heir):
        assert own().__array__() == own.__array__(own()) == "own"
        assert np.from_dlpack(own()).tolist() == [1]
    assert probe.OwnAttribute().__array__ == "own"


def test_a_class_keeps_its_own_from_another_block():
    # Only the stable ABI's build has PyO3's `multiple-pymethods`, and so the second block.
    result = probe.OwnElsewhere().__array__()
    assert result == "own" if probe.ABI3 else result.tolist() == [1]


def test_a_subclass_or_a_later_mixin_keeps_its_own():
    class Mixin:
        def __array__(self, dtype=None, copy=None):
            return np.array([7])

    class Mixed(probe.Plain, Mixin):
        pass

    class Doubled(probe.Plain):
        def __array__(self, dtype=None, copy=None):
            return super().__array__(dtype) + probe.Plain.__array__(self)

    class Bare(probe.Plain):
        pass

    assert [np.asarray(kind()).item() for kind in (Mixed, Doubled, Bare)] == [7, 2, 1]


def test_a_sequence_is_still_copied_item_by_item():
    sequence = probe.Sequence()
    array = np.asarray(sequence)
    sequence.clear()
    assert (array.dtype, array.tolist()) == (np.float64, [1])


def test_a_class_with_items_that_is_no_sequence_to_numpy_is_shared():
    array = np.asarray(probe.Indexable())
    assert (array.dtype, array.tolist()) == (np.float32, [1])


def test_a_class_that_cannot_be_changed_has_one_too():
    assert hasattr(probe.Immutable(), "__array__")


def test_an_interrupt_while_a_class_is_asked_for_its_length_is_raised():
    class Sized(probe.Plain):
        def __len__(self):
            raise self.error

        def __getitem__(self, index):
            return 1

    x = Sized()
    x.error = TypeError
    assert x.__array__().tolist() == [1]
    x.error = KeyboardInterrupt
    with pytest.raises(KeyboardInterrupt):
        x.__array__()
