import numpy
from vignette import HEIGHT, WIDTH, Vignette


def test_correct(gauge):
    vignette = Vignette()
    frame = numpy.empty((HEIGHT, WIDTH), numpy.uint8)
    gauge(lambda: vignette.correct(frame), set_up=lambda: frame.fill(100))
    assert frame[0, 0] == 170
