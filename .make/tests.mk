# Test programs, and the targets that run them. docs/development.md describes the kinds of test.

ALL_ARCHIVES := $(call archives,collect report store hdf5 base)
ALL_LIBS := $(COLLECT_LIBS) $(HDF5_LIBS) $(BASE_LIBS)

programs_in = $(patsubst %.c,$(BUILD)/%,$(wildcard $(1)/*.c))
UNIT_TESTS := $(call programs_in,tests/unit)
BENCH_PROGRAMS := $(call programs_in,tests/bench)
FUZZERS := $(call programs_in,tests/fuzz)
# Programs for tests to measure. lib*.c is a shared library, and static-*.c a static program.
FIXTURES := $(patsubst tests/fixtures/programs/%.c,$(BUILD)/tests/programs/%, \
    $(wildcard tests/fixtures/programs/*.c))
FIXTURES := $(foreach path,$(FIXTURES),$(path)$(if $(filter lib%,$(notdir $(path))),.so))

$(BUILD)/tests/unit/%: $(BUILD)/objects/tests/unit/%.o $(ALL_ARCHIVES)
	$(call say,LINK)
	$(Q)$(LINK) -o $@ $^ -lcmocka $(ALL_LIBS)

$(BUILD)/tests/bench/%: $(BUILD)/objects/tests/bench/%.o $(ALL_ARCHIVES)
	$(call say,LINK)
	$(Q)$(LINK) -o $@ $^ $(ALL_LIBS)

$(BUILD)/tests/bench/open-shared: $(BUILD)/objects/tests/bench/open-shared.o
	$(call say,LINK)
	$(Q)$(LINK) -o $@ $^ $(call package_libraries,hdf5)

$(BUILD)/tests/fuzz/%: $(BUILD)/objects/tests/fuzz/%.o $(ALL_ARCHIVES)
	$(call say,LINK)
	$(Q)$(LINK) -fsanitize=fuzzer -o $@ $^ $(ALL_LIBS)

$(BUILD)/tests/programs/lib%.so: $(BUILD)/plain/tests/fixtures/programs/lib%.o
	$(call say,LINK)
	$(Q)$(LINK_PLAIN) -shared -o $@ $^ -ldl

$(BUILD)/tests/programs/%: $(BUILD)/plain/tests/fixtures/programs/%.o
	$(call say,LINK)
	$(Q)$(LINK_PLAIN) $(if $(filter static-%,$*),-static) \
	    $(if $(filter static-bare,$*),-nostartfiles) -o $@ $^ -lm

.PHONY: test-programs test test-extended bench fuzzers fuzz lint
test-programs: all $(UNIT_TESTS) $(FIXTURES)

RUN_TESTS = BUILD=$(abspath $(BUILD)) SAMPLES=$(abspath $(SAMPLES)) tests/run

test:
	@.make/need build demo test
	@$(MAKE) test-programs
	@$(RUN_TESTS) $(or $(TESTS),tests/unit/*.c tests/cli/*.bats)

test-extended:
	@.make/need build demo test extended
	@$(MAKE) test-programs
	@$(RUN_TESTS) $(or $(TESTS),tests/cli/extended/*.bats)

bench:
	@.make/need build demo test bench
	@$(MAKE) all $(FIXTURES) $(BENCH_PROGRAMS)
	@BUILD=$(abspath $(BUILD)) tests/bench/run $(BENCHMARKS)

fuzzers: $(FUZZERS)

# What a search finds goes to the build folder, so that only chosen inputs join the corpus.
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
fuzz:
	@$(MAKE) fuzzers BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS)'
	@for name in $(notdir $(FUZZERS)); do \
	    mkdir -p $(BUILD)/fuzz/found/$$name && echo "  FUZZ  $$name" && \
	    $(BUILD)/fuzz/tests/fuzz/$$name $(if $(FUZZ_SECONDS),-max_total_time=$(FUZZ_SECONDS),-runs=0) \
	        -timeout=20 -verbosity=0 -print_funcs=0 -artifact_prefix=$(BUILD)/fuzz/ \
	        $(BUILD)/fuzz/found/$$name tests/fuzz/corpus/$$name || exit; done

lint: $(EMBEDDED)
	@SOURCE_FLAGS='$(subst ','\'',$(SOURCE_FLAGS))' .make/lint $(FILES)
