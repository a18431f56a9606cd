package model

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/schema"
)

// pairing is one way to find the item in both a body and the answer of a read.
type pairing struct {
	// wrapper and envelope are the members of the body and of the answer that
	// hold the item. Empty means the whole.
	wrapper, envelope string
	// inList says that the answer or its envelope is a list of only the item.
	inList bool
	// write and read are the schemas of the item in each.
	write, read *schema.Schema
}

func pair(body *schema.Schema, wrapper string, answer *schema.Schema, envelope string) pairing {
	found := pairing{wrapper: wrapper, envelope: envelope, write: body, read: answer}
	if wrapper != "" {
		found.write = memberOf(body, wrapper)
	}
	if envelope != "" {
		found.read = memberOf(answer, envelope)
	}
	return found
}

// eachCommon calls visit for each member of the body that the read has too.
func (p pairing) eachCommon(visit func(name string, write, read *schema.Schema)) {
	properties := allProperties(p.read).Properties
	given := make(map[string]*schema.Ref, len(properties))
	for _, property := range properties {
		given[property.Name] = property.Schema
	}
	for _, property := range allProperties(p.write).Properties {
		read := given[property.Name]
		if read != nil && isWritable(property) {
			visit(property.Name, property.Schema.Get(), read.Get())
		}
	}
}

// shared counts the members of the body that the read gives in the same form.
func (p pairing) shared() (count int) {
	p.eachCommon(func(_ string, write, read *schema.Schema) {
		if !differInForm(write, read) {
			count++
		}
	})
	return count
}

// fits reports whether the read gives enough of what is written to be the item:
// a third of the body's members, or half of its own. Where either side declares
// no members, nothing speaks against it.
func (p pairing) fits() bool {
	written := len(writable(p.write))
	given := len(allProperties(p.read).Properties)
	if written == 0 || given == 0 {
		return true
	}
	shared := p.shared()
	return shared > 0 && (shared*3 >= written || shared*2 >= given)
}

// fitsWell asks for more than fits does: several members, and half of the body's.
func (p pairing) fitsWell() bool {
	shared := p.shared()
	return shared >= 2 && shared*2 >= len(writable(p.write))
}

// sharesContent reports whether the read gives back anything but an id. It does not
// hold if the write wraps more of its values than that in objects of its own, since
// a caller would have to repeat each of those in every update.
func (p pairing) sharesContent() bool {
	var same, wrapped int
	p.eachCommon(func(name string, write, read *schema.Schema) {
		switch {
		case strings.EqualFold(name, "id"):
		case !differInForm(write, read):
			same++
		case mayBeCompound(entryOf(write)):
			wrapped++
		}
	})
	return same > wrapped
}

// mayShareList reports whether a list of the read could become part of the body.
func (p pairing) mayShareList() bool {
	given := allProperties(p.read)
	if given.Property("id") != nil {
		return false // It is an item, whatever parameters the spec gives every read.
	}
	written := writable(p.write)
	return len(written) == 0 || slices.ContainsFunc(written, func(property schema.Property) bool {
		return memberOf(given, property.Name).Types == schema.Array
	})
}

// writable returns the members of a body that a read could give.
func writable(body *schema.Schema) []schema.Property {
	all := allProperties(body).Properties
	isUnwritable := func(property schema.Property) bool { return !isWritable(property) }
	if !slices.ContainsFunc(all, isUnwritable) {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), isUnwritable)
}

func isWritable(property schema.Property) bool {
	return property.Offered() && !property.Schema.Get().WriteOnly
}

// differInForm reports whether what a read gives cannot be what a write takes,
// as when one has a whole user and the other a user's id.
func differInForm(write, read *schema.Schema) bool {
	if write.Types == schema.Array && read.Types == schema.Array {
		write = write.Items.Get()
		read = read.Items.Get()
	}
	taken := write.Types
	given := read.Types
	return taken != 0 && given != 0 && taken&given == 0 && (taken|given)&compound != 0
}
