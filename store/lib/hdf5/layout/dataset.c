#include "store/lib/hdf5/layout/dataset.h"

#include <inttypes.h>
#include <stdarg.h>

#include "store/lib/hdf5/layout/repacked.h"

#define NO_CHUNK UINT64_MAX

/* Not even a chunk of zeros deflates to less. */
enum { LEAST_CODED_CHUNK = 32 };

static const H5Z_filter_t filters[] = {H5Z_FILTER_SHUFFLE, H5Z_FILTER_DEFLATE,
                                       H5Z_FILTER_FLETCHER32};

void hdf5_file_fault(struct hdf5_file *file, const char *format, ...)
{
    if (file->failed)
        return;
    file->failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(file->fault, sizeof file->fault, format, arguments);
    va_end(arguments);
}

static size_t field_size(const struct dataset_form *form)
{
    return form->element == ELEMENT_U8 ? 1 : form->element <= ELEMENT_U32 ? 4 : 8;
}

static size_t element_size(const struct dataset_form *form)
{
    size_t fields = 1;
    while (form->fields[fields])
        fields++;
    return fields * field_size(form);
}

static hid_t make_type(const struct dataset_form *form)
{
    const hid_t types[] = {H5T_STD_U8LE,  H5T_STD_I32LE, H5T_STD_U32LE,
                           H5T_STD_I64LE, H5T_STD_U64LE, H5T_IEEE_F64LE};
    if (!form->fields[0])
        return H5Tcopy(types[form->element]);
    hid_t record = H5Tcreate(H5T_COMPOUND, element_size(form));
    for (size_t i = 0; form->fields[i]; i++)
        H5Tinsert(record, form->fields[i], i * field_size(form), types[form->element]);
    return record;
}

void dataset_create(struct hdf5_file *file, const struct dataset_form *form)
{
    hsize_t none = 0, unlimited = H5S_UNLIMITED, chunk = CHUNK_BYTES / element_size(form);
    hid_t type = make_type(form), space = H5Screate_simple(1, &none, &unlimited);
    hid_t links = H5Pcreate(H5P_LINK_CREATE), creation = H5Pcreate(H5P_DATASET_CREATE), id = -1;
    if (H5Pset_create_intermediate_group(links, 1) >= 0 && H5Pset_chunk(creation, 1, &chunk) >= 0 &&
        H5Pset_shuffle(creation) >= 0 && H5Pset_deflate(creation, 1) >= 0 &&
        H5Pset_fletcher32(creation) >= 0 && H5Pset_obj_track_times(creation, false) >= 0)
        id = H5Dcreate2(file->id, form->path, type, space, links, creation, H5P_DEFAULT);
    if (id < 0 || H5Dclose(id) < 0)
        hdf5_file_fault(file, "%s cannot be created", form->path);
    H5Pclose(creation);
    H5Pclose(links);
    H5Sclose(space);
    H5Tclose(type);
}

enum link { LINK_ABSENT, LINK_HARD, LINK_UNSAFE };

/* Any other kind of link than a hard one could lead to another file. */
static enum link link_at(hid_t file, const char *name)
{
    H5L_info_t link;
    if (H5Lget_info(file, name, &link, H5P_DEFAULT) >= 0)
        return link.type == H5L_TYPE_HARD ? LINK_HARD : LINK_UNSAFE;
    return H5Lexists(file, name, H5P_DEFAULT) == 0 ? LINK_ABSENT : LINK_UNSAFE;
}

static enum link follow_path(hid_t file, const char *path)
{
    char group[32];
    snprintf(group, sizeof group, "%.*s", (int)strcspn(path, "/"), path);
    enum link link = link_at(file, group);
    return link == LINK_HARD ? link_at(file, path) : link;
}

static bool has_our_storage(const struct dataset *dataset, hid_t creation)
{
    hsize_t chunk = 0;
    bool ours = H5Pget_layout(creation) == H5D_CHUNKED && H5Pget_chunk(creation, 1, &chunk) == 1 &&
                chunk == dataset->chunk_length && H5Pget_external_count(creation) == 0 &&
                H5Pget_nfilters(creation) == COUNT_OF(filters);
    for (unsigned i = 0; ours && i < COUNT_OF(filters); i++)
        ours = H5Pget_filter2(creation, i, NULL, NULL, NULL, 0, NULL, NULL) == filters[i];
    return ours;
}

static bool read_shape(struct dataset *dataset)
{
    hid_t type = H5Dget_type(dataset->id), expected = make_type(dataset->form),
          space = H5Dget_space(dataset->id);
    hsize_t count = 0;
    bool sound = H5Tequal(type, expected) > 0 && H5Sget_simple_extent_ndims(space) == 1 &&
                 H5Sget_simple_extent_dims(space, &count, NULL) == 1 &&
                 count / dataset->chunk_length <= dataset->file->size / LEAST_CODED_CHUNK;
    dataset->count = sound ? count : 0;
    H5Sclose(space);
    H5Tclose(expected);
    H5Tclose(type);
    return sound;
}

static void learn_storage(struct dataset *dataset, hid_t creation)
{
    struct hdf5_file *file = dataset->file;
    H5D_layout_t layout = H5Pget_layout(creation);
    /* Even asking for the size of a virtual dataset would open other files. */
    if (layout == H5D_VIRTUAL || layout == H5D_LAYOUT_ERROR || !read_shape(dataset)) {
        hdf5_file_fault(file, "%s has the wrong storage, type or size", dataset->form->path);
        return;
    }
    if (has_our_storage(dataset, creation))
        return;
    dataset->repacked = repacked_open(dataset->id, creation, dataset->element_size, dataset->count);
    if (dataset->repacked) {
        file->repacked = true;
        return;
    }
    if (!file->failed)
        file->undecodable = layout == H5D_CHUNKED;
    dataset->count = 0;
    hdf5_file_fault(file, "%s has the wrong storage", dataset->form->path);
}

uint64_t dataset_count(struct dataset *dataset)
{
    if (dataset->opened)
        return dataset->count;
    const char *path = dataset->form->path;
    dataset->opened = true;
    dataset->element_size = element_size(dataset->form);
    dataset->chunk_length = CHUNK_BYTES / dataset->element_size;
    dataset->cached_chunk = NO_CHUNK;
    enum link link = follow_path(dataset->file->id, path);
    dataset->id = link == LINK_HARD ? H5Dopen2(dataset->file->id, path, H5P_DEFAULT) : -1;
    if (link == LINK_ABSENT && dataset->form->optional)
        return 0;
    if (dataset->id < 0) {
        hdf5_file_fault(dataset->file, "%s is missing, unreadable or a link", path);
        return 0;
    }
    hid_t creation = H5Dget_create_plist(dataset->id);
    learn_storage(dataset, creation);
    H5Pclose(creation);
    return dataset->count;
}

static bool read_coded(const struct dataset *dataset, uint64_t chunk, struct coded_chunk *coded)
{
    hsize_t offset = chunk * dataset->chunk_length, length = 0;
    uint32_t skipped_filters = 0;
    if (H5Dget_chunk_storage_size(dataset->id, &offset, &length) < 0 || length > CODED_CHUNK_LIMIT)
        return false;
    coded->length = length;
    return read_raw_chunk(dataset->id, H5P_DEFAULT, &offset, &skipped_filters, coded->bytes) >= 0 &&
           !skipped_filters;
}

static bool fill_cache(struct dataset *dataset, uint64_t chunk)
{
    struct coded_chunk *coded = &dataset->file->coded;
    if (!dataset->repacked)
        return read_coded(dataset, chunk, coded) &&
               chunk_decode(&dataset->file->codec, coded, dataset->cache, dataset->chunk_length,
                            dataset->element_size);
    uint64_t first = chunk * dataset->chunk_length, rest = dataset->count - first;
    return repacked_read(dataset->repacked, first, MIN(rest, dataset->chunk_length),
                         dataset->cache);
}

static const unsigned char *load_chunk(struct dataset *dataset, uint64_t chunk)
{
    if (dataset->tail && chunk == dataset->count / dataset->chunk_length)
        return dataset->tail;
    if (dataset->cache && chunk == dataset->cached_chunk)
        return dataset->cache;
    if (!dataset->cache)
        dataset->cache = memory_new(CHUNK_BYTES, 1);
    struct hdf5_file *file = dataset->file;

    dataset->cached_chunk = chunk;
    if (file->failed || !fill_cache(dataset, chunk)) {
        hdf5_file_fault(file, "chunk %" PRIu64 " of %s fails its checksum", chunk,
                        dataset->form->path);
        memset(dataset->cache, 0, CHUNK_BYTES);
        dataset->cached_chunk = NO_CHUNK;
    }
    return dataset->cache;
}

void dataset_read(struct dataset *dataset, uint64_t first, size_t count, void *elements)
{
    if (!count)
        return;
    if (first > dataset_count(dataset) || count > dataset->count - first) {
        hdf5_file_fault(dataset->file, "something refers past the end of %s", dataset->form->path);
        memset(elements, 0, count * dataset->element_size);
        return;
    }
    for (size_t done = 0, part; done < count; done += part) {
        size_t within = (first + done) % dataset->chunk_length, size = dataset->element_size;
        part = MIN(dataset->chunk_length - within, count - done);
        memcpy((char *)elements + done * size,
               load_chunk(dataset, (first + done) / dataset->chunk_length) + within * size,
               part * size);
    }
}

uint64_t dataset_number(struct dataset *dataset, uint64_t index)
{
    uint64_t number = 0;
    dataset_read(dataset, index, 1, &number);
    return number;
}

static void write_tail(struct dataset *dataset)
{
    struct hdf5_file *file = dataset->file;
    hsize_t count = dataset->count, chunk = (count - 1) / dataset->chunk_length,
            offset = chunk * dataset->chunk_length;
    size_t used = (count - offset) * dataset->element_size;
    memset(dataset->tail + used, 0, CHUNK_BYTES - used);
    chunk_encode(&file->codec, dataset->tail, dataset->chunk_length, dataset->element_size,
                 &file->coded);
    if (dataset->id < 0 && !file->failed) {
        dataset_create(file, dataset->form);
        dataset->id = H5Dopen2(file->id, dataset->form->path, H5P_DEFAULT);
    }
    if (file->failed || dataset->repacked || H5Dset_extent(dataset->id, &count) < 0 ||
        H5Dwrite_chunk(dataset->id, H5P_DEFAULT, 0, &offset, file->coded.length,
                       file->coded.bytes) < 0)
        hdf5_file_fault(file, "%s cannot be extended", dataset->form->path);
    dataset->cached_chunk = NO_CHUNK;
    dataset->changed = false;
}

void dataset_rewind(struct dataset *dataset, uint64_t count)
{
    unsigned char *tail = memory_new(CHUNK_BYTES, 1);
    dataset_count(dataset);
    size_t within = count % dataset->chunk_length;
    dataset_read(dataset, count - within, within, tail);
    free(dataset->tail);
    dataset->tail = tail;
    dataset->count = count;
}

void dataset_append(struct dataset *dataset, const void *elements, size_t count)
{
    if (count && !dataset->tail)
        dataset_rewind(dataset, dataset_count(dataset));
    for (size_t done = 0, part; done < count; done += part) {
        size_t within = dataset->count % dataset->chunk_length, size = dataset->element_size;
        part = MIN(dataset->chunk_length - within, count - done);
        memcpy(dataset->tail + within * size, (const char *)elements + done * size, part * size);
        dataset->count += part;
        dataset->changed = true;
        if (within + part == dataset->chunk_length)
            write_tail(dataset);
    }
}

void dataset_append_number(struct dataset *dataset, uint64_t number)
{
    dataset_append(dataset, &number, 1);
}

void dataset_verify(struct dataset *dataset)
{
    uint64_t count = dataset_count(dataset);
    for (uint64_t chunk = 0; chunk * dataset->chunk_length < count && !dataset->file->failed;
         chunk++)
        load_chunk(dataset, chunk);
}

void dataset_close(struct dataset *dataset)
{
    if (dataset->changed)
        write_tail(dataset);
    if (dataset->opened && dataset->id >= 0 && H5Dclose(dataset->id) < 0)
        hdf5_file_fault(dataset->file, "%s cannot be closed", dataset->form->path);
    repacked_close(dataset->repacked);
    free(dataset->cache);
    free(dataset->tail);
    *dataset = (struct dataset){dataset->file, dataset->form};
}
