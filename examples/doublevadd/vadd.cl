// Adds two vectors as many times as they are long. Without `volatile` the compiler would keep only the last pass.
kernel void vadd(global const volatile int* a, global const volatile int* b, global volatile int* sum) {
    const size_t i = get_global_id(0);
    for (size_t pass = 0; pass < get_global_size(0); ++pass) {
        sum[i] = a[i] + b[i];
    }
}
