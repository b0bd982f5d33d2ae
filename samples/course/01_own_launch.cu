__global__ void scaleAndAdd(float a, const float* x, float* y, int n) {
}

// x and y point to the device's memory.
void solve(float a, const float* x, float* y, int n) {
    // Launch the kernel here.
}

//| format = 1
//| title = "1.4 A launch of your own"
//| values = { n = 1000, a = 2.5 }
//|
//| [buffers]
//| x = { type = "float", shape = "n", init = "1 + random()" }
//| y = { type = "float", shape = "n", init = "random()", expect = "a * x[i] + y[i]" }
//|
//| [[launch]]
//| function = "solve"
//| args = ["a", "x", "y", "n"]
//|
//| [exercise]
//| id = "course/own-launch"
//| statement = '''
//| So far the launch was made for you. In a program, host code makes it:
//|
//|     kernel<<<blocks, threads>>>(arguments);
//|
//| A block can have at most 1,024 threads, and 128 or 256 is a good choice. The number of blocks then follows
//| from the data.
//|
//| **Add `a * x[i]` to each `y[i]`.** Write the kernel, and launch it in `solve()`.
//|
//| One thread with a loop would get the right numbers, but leave the GPU idle. The goal rules that out.
//| '''
//| hints = [
//|   "`n / threads` rounds down, and leaves the last elements without a thread. `(n + threads - 1) / threads` rounds up.",
//|   "After rounding up there are spare threads, so the kernel needs a guard.",
//| ]
//| cases = [
//|   { values = { n = 1 } },
//|   { values = { n = 256 } },
//|   { values = { n = 1000 } },
//|   { values = { n = 5003 }, goals = { global_sectors = "n / 2" } },
//| ]
