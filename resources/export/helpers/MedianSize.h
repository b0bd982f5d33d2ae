// The median size of the numbers that are not 0.
struct MedianSize {
    double* sizes;
    long long count = 0;
    explicit MedianSize(long long most) : sizes(zeroed<double>(most)) {}
    void add(double number) {
        if (number != 0 && isfinite(number))
            sizes[count++] = fabs(number);
    }
    // Call it once, after the last add().
    double take() {
        std::nth_element(sizes, sizes + (count - 1) / 2, sizes + count);
        const double median = count > 0 ? sizes[(count - 1) / 2] : 1.0;
        free(sizes);
        return median;
    }
};
