// Whether a number has lost the bytes 0xCD that its buffer started with.
template <class T> bool isWritten(T number) {
    unsigned char mark[sizeof number];
    memset(mark, 0xCD, sizeof mark);
    return memcmp(&number, mark, sizeof mark) != 0;
}
