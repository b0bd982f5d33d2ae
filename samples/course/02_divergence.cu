__global__ void alternate(float* out, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = 1.0f;
    if (i % 2 == 0) {
        for (int step = 0; step < steps; ++step)
            value = value * 1.03125f;
    } else {
        for (int step = 0; step < steps; ++step)
            value = value - 0.125f;
    }
    out[i] = value;
}

//| format = 1
//| title = "2.2 Divergence"
//| values = { steps = 40, blocks = 2, threads = 128 }
//|
//| [buffers]
//| out = { type = "float", shape = "blocks * threads", expect = "i % 2 ? 1 - 0.125 * steps : pow(1.03125, steps)" }
//|
//| [[launch]]
//| kernel = "alternate"
//| grid = "blocks"
//| block = "threads"
//| args = ["out", "steps"]
//|
//| [exercise]
//| id = "course/divergence"
//| statement = '''
//| A warp runs one instruction at a time. Where its threads disagree at a branch, it runs both sides in turn,
//| with some threads idle in each.
//|
//| Here the even elements grow and the odd ones shrink, so every warp runs both loops. **Run → Profile** shows
//| that they use 16 of 32 lanes. You can also stop at the `if` (F9) and step through it (F10).
//|
//| **Keep the loops and the results, but let each warp run only one loop.** A block has a multiple of 64 threads.
//| '''
//| hints = [
//|   "Nothing says that thread `t` must take element `t`.",
//|   "Give the even elements of a block to the first half of its threads, and the odd ones to the second half.",
//| ]
//| cases = [
//|   { values = { steps = 1, blocks = 1, threads = 64 } },
//|   { values = { steps = 40, blocks = 3, threads = 192 } },
//|   { values = { steps = 400, blocks = 2, threads = 128 }, goals = { instructions = 8000 } },
//| ]
