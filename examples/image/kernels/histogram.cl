// Counts whole rows into COPIES sets of bins in local memory, then adds those to the result.
#if IS_ALONE // A group of one item, as suits a CPU, needs no atomics.
#define COUNT(bin) ++(bin)
#else
#define COUNT(bin) atomic_inc(&(bin))
#endif

kernel void histogram_clear(global int* out) {
    out[get_global_id(0)] = 0;
}

kernel void histogram(global const uchar* restrict in, global int* out, int width, int height) {
    local int bins[256 * COPIES];
    const int item = get_local_id(1) * get_local_size(0) + get_local_id(0);
    const int items = get_local_size(0) * get_local_size(1);
    for (int i = item; i < 256 * COPIES; i += items) {
        bins[i] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int top = get_global_id(1) * ROWS;
    for (int y = top; y < min(top + ROWS, height); ++y) {
        global const uchar* row = in + y * PITCH(width);
        int x = get_local_id(0) * VEC;
        for (; x + VEC <= width; x += get_local_size(0) * VEC) {
            uchar levels[VEC];
            WIDE(vstore)(LOAD_BYTES(row + x), 0, levels);
#pragma unroll
            for (int lane = 0; lane < VEC; ++lane) {
                COUNT(bins[lane % COPIES * 256 + levels[lane]]);
            }
        }
        for (; x < width; ++x) {
            COUNT(bins[row[x]]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int level = item; level < 256; level += items) {
        int count = 0;
        for (int copy = 0; copy < COPIES; ++copy) {
            count += bins[copy * 256 + level];
        }
        if (count != 0) {
            atomic_add(out + level, count);
        }
    }
}
