/* A store as a file of any bytes. */
#include "store/lib/hdf5/store.h"
#include "tests/fuzz/fuzz.h"

/* HDF5 leaks a little when it meets damage. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:H5FL_";
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct error error;
    struct store *store = store_open(file_with(bytes, size), &error);
    if (store) {
        store_verify(store, &error);
        store_close(store);
    }
    return 0;
}
