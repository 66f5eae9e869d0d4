// A test whose output and outcome GoogleMock's flags decide.
#include <gmock/gmock.h>

namespace {

struct Camera {
    MOCK_METHOD(void, shoot, ());
};

} // namespace

TEST(Mock, DISABLED_IsCalledUnexpectedly) {
    Camera{}.shoot();
}
