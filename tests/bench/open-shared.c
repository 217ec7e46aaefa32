/* The least that a program does which reads a store through the shared HDF5 library. */
#include <hdf5.h>

int main(int count, char **words)
{
    hid_t file = count == 2 ? H5Fopen(words[1], H5F_ACC_RDONLY, H5P_DEFAULT) : -1;
    return file < 0 || H5Fclose(file) < 0;
}
