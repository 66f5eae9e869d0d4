// Blurs an image with a box, in two passes. Pixels past the border repeat the edge.
#define TAPS (2 * RADIUS + 1)

kernel void blur_rows(global const float* in, global float* out) {
    const int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    float sum = 0;
    for (int i = -RADIUS; i <= RADIUS; ++i) {
        sum += in[y * width + clamp(x + i, 0, width - 1)];
    }
    out[y * width + x] = sum / TAPS;
}

kernel void blur_columns(global const float* in, global float* out) {
    const int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), height = get_global_size(1);
    float sum = 0;
    for (int i = -RADIUS; i <= RADIUS; ++i) {
        sum += in[clamp(y + i, 0, height - 1) * width + x];
    }
    out[y * width + x] = sum / TAPS;
}
