# Installing and packaging. The programs find their helpers relative to bin/, so the tree can move.

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
NAMES := $(notdir $(PROGRAMS))
MANUALS := $(NAMES:%=$(BUILD)/man/man1/%.1) $(BUILD)/man/man5/permbench-campaign.5 \
    $(BUILD)/man/man5/permbench-report.5 $(BUILD)/man/man5/permbench-store.5

$(BUILD)/man/man1/%.1: $(BUILD)/bin/%
	$(call say,MAN)
	$(Q)$< --manual >$@

$(BUILD)/man/man5/permbench-campaign.5: docs/campaign.md
$(BUILD)/man/man5/permbench-report.5: docs/report-file.md
$(BUILD)/man/man5/permbench-store.5: docs/store-format.md
$(BUILD)/man/man5/%.5: .make/manual.awk
	$(call say,MAN)
	$(Q)awk -v name=$* -v version=$(VERSION) -f $< $(filter %.md,$^) >$@

# Made with the programs, so that `sudo make install` leaves no file of root's in the build folder.
all: $(MANUALS)

.PHONY: install uninstall dist deb
install: all
	install -D -t "$(ROOT)/bin" $(PROGRAMS)
	install -D -t "$(ROOT)/libexec/permbench" $(HELPERS)
	install -D -m 644 -t "$(ROOT)/share/man/man1" $(filter %.1,$(MANUALS))
	install -D -m 644 -t "$(ROOT)/share/man/man5" $(filter %.5,$(MANUALS))
	install -D -m 644 -t "$(ROOT)/share/doc/permbench" README.md
	install -D -m 644 -t "$(ROOT)/share/doc/permbench/docs" docs/*.md
	install -D -m 644 -t "$(ROOT)/share/doc/permbench/docs/figures" docs/figures/*
	install -D -m 644 -t "$(ROOT)/share/permbench" $(wildcard data/*.schema.json)
	for folder in examples examples/paper formats styles workloads; do \
	    find data/$$folder -maxdepth 1 -type f -exec install -D -m 644 -t "$(ROOT)/share/permbench/$$folder" {} + || \
	    exit; done
	for name in $(NAMES); do \
	    install -D -m 644 data/completions/permbench.bash "$(ROOT)/share/bash-completion/completions/$$name" && \
	    install -D -m 644 data/completions/permbench.fish "$(ROOT)/share/fish/vendor_completions.d/$$name.fish" || \
	    exit; done
	install -D -m 644 data/completions/permbench.zsh "$(ROOT)/$(ZSH_COMPLETIONS)/_permbench"

ZSH_COMPLETIONS = share/zsh/$(if $(filter /usr,$(PREFIX)),vendor-completions,site-functions)

uninstall:
	cd "$(ROOT)" && rm -rf libexec/permbench share/permbench share/doc/permbench && \
	    rm -f $(NAMES:%=bin/%) $(MANUALS:$(BUILD)/%=share/%) $(ZSH_COMPLETIONS)/_permbench \
	    $(NAMES:%=share/bash-completion/completions/%) $(NAMES:%=share/fish/vendor_completions.d/%.fish)

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=permbench-$(VERSION)/ -o $(BUILD)/permbench-$(VERSION).tar.gz HEAD

deb:
	@.make/need build deb
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb/debian/permbench PREFIX=/usr
	.make/deb $(BUILD) $(VERSION)
