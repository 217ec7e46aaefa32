# Libraries, flags, and the rules that turn a source file into an object.

PKG_CONFIG ?= pkg-config
package_flags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null))
package_libraries = $(shell $(PKG_CONFIG) --libs $(1) 2>/dev/null)

HDF5_CFLAGS := $(call package_flags,hdf5)
# Debian's shared HDF5 loads curl and TLS, which costs each start about 10 ms. Its archive serves
# instead where it links without them, which that of HDF5 1.14 does not.
if_it_links = $(shell echo 'int H5open(void); int main(void) { return H5open(); }' | \
    $(CC) -x c - -x none -o /dev/null $(1) -pthread -lz -lm -ldl 2>/dev/null && echo $(1))
HDF5_ARCHIVE := $(patsubst -L%,%/libhdf5.a,$(filter -L%/hdf5/serial,$(call package_libraries,hdf5)))
HDF5_LIBS ?= $(or $(call if_it_links,$(HDF5_ARCHIVE) -lsz),$(call package_libraries,hdf5),-lhdf5) -lz
HDF5_LIBS := $(HDF5_LIBS)
JSON_LIBS := $(call package_libraries,json-c)
BASE_LIBS := $(JSON_LIBS) $(call package_libraries,yaml-0.1) -lcsv -ldeflate -lm -ldl
COLLECT_LIBS := $(call package_libraries,libpcre2-8) -lelf -lunistring

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
    -Wno-format-nonliteral -Wno-missing-field-initializers
SOURCE_FLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPERMBENCH_VERSION='"$(VERSION)"' \
    -I. -I$(BUILD)/embedded -include store/lib/base/banned.h $(WARNINGS) $(HDF5_CFLAGS) \
    $(call package_flags,json-c yaml-0.1 libpcre2-8)

# Contraction would make statistics differ in their last digit from one processor to the next.
COMPILE = $(CC) $(SOURCE_FLAGS) -pthread -ffp-contract=off $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -Wl,--as-needed

# The spawner, the tracer and measured programs must stay small and keep the real malloc.
unsanitized = $(filter-out -fsanitize% -fno-sanitize% -static-lib%san --coverage,$(1))
COMPILE_PLAIN = $(call unsanitized,$(COMPILE))
LINK_PLAIN = $(call unsanitized,$(LINK))

ifdef V
say = @mkdir -p $(@D);
Q =
else
say = @mkdir -p $(@D); printf '  %-5s %s\n' $(1) $@
Q = @
endif

sources_in = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects_of = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))
plain_objects_of = $(patsubst %.c,$(BUILD)/plain/%.o,$(1))

# A file that is rewritten only when the text changes, so that what depends on it is rebuilt then.
define remember
@mkdir -p $(@D); text='$(subst ','\'',$(1))'; \
    [ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" >$@
endef

.PHONY: always
$(BUILD)/flags: always
	@printf '#include <%s.h>\n' csv gelf hdf5 json-c/json libdeflate pcre2 uninorm yaml zlib | \
	    $(COMPILE) -DPCRE2_CODE_UNIT_WIDTH=8 -E -x c - >/dev/null || { NO_INSTALL=1 .make/need build; \
	    echo 'A compiler or library is missing. `make packages` installs them with apt.' >&2; exit 2; }
	$(call remember,$(COMPILE) $(LINK) $(HDF5_LIBS) $(JSON_LIBS))

# A program that needs a file of data/ holds it: `#include "data/NAME.inc"` gives its bytes.
EMBEDDED := $(patsubst %,$(BUILD)/embedded/%.inc,$(wildcard data/styles/* data/page/* data/templates/*))

$(BUILD)/embedded/%.inc: %
	$(call say,EMBED)
	$(Q)od -An -v -tx1 $< | sed "s/ \(..\)/'\\\\x\1',/g" >$@

$(BUILD)/objects/%.o: %.c $(BUILD)/flags | $(EMBEDDED)
	$(call say,CC)
	$(Q)$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/plain/%.o: %.c $(BUILD)/flags
	$(call say,CC)
	$(Q)$(COMPILE_PLAIN) -fPIC -MMD -MP -c -o $@ $<

-include $(shell find $(BUILD)/objects $(BUILD)/plain -name '*.d' 2>/dev/null)
