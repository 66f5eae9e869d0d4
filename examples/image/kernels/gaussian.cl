// Blurs by TAPS_X by TAPS_Y with a replicated border: in two passes or, if FUSED, in one through local memory.
#define REACH_X (TAPS_X / 2)
#define REACH_Y (TAPS_Y / 2)
#define HALO ((REACH_X + 3) & ~3)

static inline Floats blur_row(global const float* row, int x, int width, constant float* weights) {
    float window[VEC + 2 * HALO];
    const bool is_inside = x >= HALO && x + VEC + HALO <= width;
    Floats sum = 0;
#if !STAGED // A CPU reads unaligned vectors at full speed.
    if (is_inside) {
#pragma unroll
        for (int k = 0; k < TAPS_X; ++k) {
            sum += weights[k] * WIDE(vload)(0, row + x - REACH_X + k);
        }
        return sum;
    }
#endif
    if (is_inside) {
#pragma unroll
        for (int i = 0; i < VEC + 2 * HALO; i += 4) {
            vstore4(*(global const float4*)(row + x - HALO + i), 0, window + i);
        }
    } else {
#if STAGED
#pragma unroll
#endif
        for (int i = 0; i < VEC + 2 * HALO; ++i) {
            window[i] = row[clamp(x - HALO + i, 0, width - 1)];
        }
    }
#if STAGED
#pragma unroll
#endif
    for (int k = 0; k < TAPS_X; ++k) {
        sum += weights[k] * WIDE(vload)(0, window + HALO - REACH_X + k);
    }
    return sum;
}

// Reads each row once, as LINE(i), for all the ROWS sums that need it. It is a macro to serve two address spaces.
#define BLUR_COLUMNS(LINE) \
    Floats sums[ROWS]; \
    _Pragma("unroll") for (int i = 0; i < ROWS + TAPS_Y - 1; ++i) { \
        const Floats line = LINE(i); \
        _Pragma("unroll") for (int j = 0; j < ROWS; ++j) { \
            if (i >= j && i - j < TAPS_Y) { \
                sums[j] = i == j ? down[0] * line : sums[j] + down[i - j] * line; \
            } \
        } \
    } \
    _Pragma("unroll") for (int j = 0; j < ROWS; ++j) { \
        if (top + j < height) { \
            STORE_FLOATS(out + (top + j) * PITCH(width) + x, sums[j]); \
        } \
    }

#if FUSED
kernel void gaussian(global const float* restrict in, global float* restrict out, int width, int height,
                     constant float* across, constant float* down, local Floats* tile) {
    const int x = get_global_id(0) * VEC;
    const int top = get_global_id(1) * ROWS;
    const int tile_top = get_group_id(1) * get_local_size(1) * ROWS - REACH_Y;
    const int tile_width = get_local_size(0);
    const int tile_height = get_local_size(1) * ROWS + TAPS_Y - 1;
    local Floats* column = tile + get_local_id(0);
    for (int i = get_local_id(1); i < tile_height && x < width; i += get_local_size(1)) {
        column[i * tile_width] = blur_row(in + clamp(tile_top + i, 0, height - 1) * PITCH(width), x, width, across);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x < width && top < height) {
#define TILE_LINE(i) column[((int)get_local_id(1) * ROWS + i) * tile_width]
        BLUR_COLUMNS(TILE_LINE)
    }
}
#else
kernel void gaussian_rows(global const float* restrict in, global float* restrict out, int width, int height,
                          constant float* across) {
    const int x = get_global_id(0) * VEC;
    const int y = get_global_id(1);
    if (x < width && y < height) {
        STORE_FLOATS(out + y * PITCH(width) + x, blur_row(in + y * PITCH(width), x, width, across));
    }
}

kernel void gaussian_columns(global const float* restrict in, global float* restrict out, int width, int height,
                             constant float* down) {
    const int x = get_global_id(0) * VEC;
    const int top = get_global_id(1) * ROWS;
    if (x < width && top < height) {
#define IMAGE_LINE(i) LOAD_FLOATS(in + clamp(top - REACH_Y + i, 0, height - 1) * PITCH(width) + x)
        BLUR_COLUMNS(IMAGE_LINE)
    }
}
#endif
