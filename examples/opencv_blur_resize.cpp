// Measures a library that opens the loader at run time and makes its own queue.
#include <clgauge/clgauge.hpp>
#include <clgauge/opencl.hpp>

#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

namespace {

/// Left alone, OpenCV takes the first GPU, or runs on the CPU without a word.
void use_chosen_device() {
    const cl::Device device = clgauge::opencl::device();
    const cl::Platform platform{device.getInfo<CL_DEVICE_PLATFORM>()};
    cv::ocl::attachContext(platform.getInfo<CL_PLATFORM_NAME>(), platform(), clgauge::opencl::context()(), device());
}

template <typename Image>
void shrink(const Image& image, Image& blurred, Image& result) {
    {
        const clgauge::Region region{"blur"};
        cv::GaussianBlur(image, blurred, {7, 7}, 1.5);
    }
    const clgauge::Region region{"resize"};
    cv::resize(blurred, result, {640, 360}, 0, 0, cv::INTER_LINEAR);
}

void blur_resize(clgauge::Test& test) {
    use_chosen_device();
    if (!cv::ocl::useOpenCL()) {
        test.skip("OpenCV will not use this device");
    }
    const auto width = test.get<int>("width");
    cv::Mat image(width * 9 / 16, width, CV_32FC1);
    cv::RNG{test.seed()}.fill(image, cv::RNG::UNIFORM, 0, 1);
    cv::UMat on_device;
    cv::UMat blurred;
    cv::UMat result;
    image.copyTo(on_device);

    test.items(image.total());
    const clgauge::MeasurementsMap& measured = test.measure([&] { shrink(on_device, blurred, result); });

    if (const clgauge::Measurement* const kernels = measured.find("OpenCLTimer/[kernels]")) {
        test.expect(kernels->sum() > 0, "OpenCV fell back to the CPU");
    }
    cv::Mat scratch;
    cv::Mat expected;
    shrink(image, scratch, expected);
    const cv::Mat actual = result.getMat(cv::ACCESS_READ);
    test.expect(cv::checkRange(actual) && cv::norm(expected, actual, cv::NORM_INF) < 1e-3,
                "the result differs from the CPU's");
}

} // namespace

CLGAUGE_CASE("OpenCV/blur_resize", blur_resize).over("width", {1600});
