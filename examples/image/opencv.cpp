// Calls each of OpenCV's operators through `cv::UMat`, which runs it with OpenCL.
#include "opencv.hpp"

#include <clgauge/opencl.hpp>

#include <opencv2/core/ocl.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <cstdlib>
#include <fstream>

namespace {

/// Left alone, OpenCV takes the first GPU, or runs on the CPU without a word.
void use_chosen_device() {
    [[maybe_unused]] static const bool is_attached = [] {
        const cl::Device device = clgauge::opencl::device();
        if ((device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) == 0) {
            setenv("OPENCV_OPENCL_DEVICE", ":CPU:", 0);
        }
        if (!cv::ocl::haveOpenCL()) {
            return false;
        }
        const cl::Platform platform{device.getInfo<CL_DEVICE_PLATFORM>()};
        cv::ocl::attachContext(platform.getInfo<CL_PLATFORM_NAME>(), platform(), clgauge::opencl::context()(),
                               device());
        return true;
    }();
}

/// Shares the image's pixels.
template <typename Pixel>
cv::Mat view(const Image<Pixel>& image) {
    using Element = std::conditional_t<std::is_same_v<Pixel, Rgb>, cv::Vec3b, Pixel>;
    return {image.size.height, image.size.width, cv::traits::Type<Element>::value,
            const_cast<Pixel*>(image.pixels.data())};
}

/// Makes the same copies as our implementations do, to and from buffers that are kept between calls.
template <typename In, typename Out, typename Call>
Body with_copies(const In& in, Out& out, const Call& call) {
    return [host_in = view(in), host_out = view(out), from = cv::UMat{}, to = cv::UMat{}, call]() mutable {
        use_chosen_device();
        host_in.copyTo(from);
        call(from, to);
        // OpenCV's histogram is a column, and holds floats if it was computed on the CPU.
        cv::Mat result = host_out.reshape(0, to.rows);
        to.type() == result.type() ? to.copyTo(result) : to.getMat(cv::ACCESS_READ).convertTo(result, result.type());
    };
}

} // namespace

Body opencv(const CvtColor&, const Colour& in, Grey& out) {
    return with_copies(in, out, [](cv::UMat& from, cv::UMat& to) { cv::cvtColor(from, to, cv::COLOR_RGB2GRAY); });
}

Body opencv(const Histogram&, const Grey& in, Counts& out) {
    return with_copies(in, out, [](cv::UMat& from, cv::UMat& to) {
        cv::calcHist(std::vector<cv::UMat>{from}, {0}, cv::noArray(), to, {Histogram::bins}, {0, Histogram::bins});
    });
}

Body opencv(const Morphology& op, const Grey& in, Grey& out) {
    const int side = 2 * op.radius + 1;
    const cv::Mat ellipse = cv::getStructuringElement(cv::MORPH_ELLIPSE, {side, side});
    return with_copies(in, out, [op, ellipse](cv::UMat& from, cv::UMat& to) {
        cv::morphologyEx(from, to, op.erodes ? cv::MORPH_ERODE : cv::MORPH_DILATE, ellipse);
    });
}

Body opencv(const Filter2D&, const Real& in, Real& out) {
    return with_copies(in, out, [](cv::UMat& from, cv::UMat& to) {
        cv::filter2D(from, to, -1, cv::Matx33f{Filter2D::weights.data()}, {-1, -1}, 0, cv::BORDER_REPLICATE);
    });
}

Body opencv(const Gaussian& op, const Real& in, Real& out) {
    return with_copies(in, out, [taps = op.taps](cv::UMat& from, cv::UMat& to) {
        cv::GaussianBlur(from, to, {taps.width, taps.height}, Gaussian::sigma_x, Gaussian::sigma_y,
                         cv::BORDER_REPLICATE);
    });
}

Body opencv(const Resize&, const Grey& in, Grey& out) {
    return with_copies(in, out, [size = out.size](cv::UMat& from, cv::UMat& to) {
        cv::resize(from, to, {size.width, size.height}, 0, 0, cv::INTER_LINEAR);
    });
}

Body opencv(const WarpAffine&, const Real& in, Real& out) {
    return with_copies(in, out, [](cv::UMat& from, cv::UMat& to) {
        cv::warpAffine(from, to, cv::Matx23d{WarpAffine::forward.data()}, from.size());
    });
}

Colour read_image(const std::string& path) {
    const cv::Mat bgr = std::ifstream{path} ? cv::imread(path, cv::IMREAD_COLOR) : cv::Mat{};
    if (bgr.empty()) {
        throw std::runtime_error{"cannot read '" + path + "': it is missing, or no image that OpenCV knows"};
    }
    Colour image{{bgr.cols, bgr.rows}};
    std::transform(bgr.begin<cv::Vec3b>(), bgr.end<cv::Vec3b>(), image.pixels.begin(), [](const cv::Vec3b& pixel) {
        return Rgb{pixel[2], pixel[1], pixel[0]};
    });
    return image;
}
