package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// object is a JSON object whose values are still text.
type object map[string]json.RawMessage

// field is one key of a struct. One that is tagged need must be given, and not as null unless the tag says what it is.
type field struct {
	reflect.StructField
	key string
}

func fieldsOf(t reflect.Type) (fields []field) {
	for _, f := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" {
			fields = append(fields, field{f, key})
		}
	}
	return fields
}

func keysOf(t reflect.Type) Keys {
	keys := Keys{[]string{}, []string{}}
	for _, f := range fieldsOf(t) {
		keys.Keys = append(keys.Keys, f.key)
		if _, needed := f.Tag.Lookup("need"); needed {
			keys.Needs = append(keys.Needs, f.key)
		}
	}
	return keys
}

// decode reads a command strictly.
func decode[Reply any](keys object, into Command[Reply]) error {
	text, err := json.Marshal(keys)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return explain(err)
	}
	return checkKeys(reflect.TypeOf(into).Elem(), keys)
}

// checkKeys refuses a key that a struct lacks, and the lack of one that it needs.
func checkKeys(t reflect.Type, keys object) error {
	fields := fieldsOf(t)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		at := slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.key, key) })
		if at < 0 {
			return fmt.Errorf("unknown key %.60q; the keys here are %s", key, cmp.Or(strings.Join(keysOf(t).Keys, ", "), "none"))
		}
		if err := checkWithin(fields[at].Type, keys[key]); err != nil {
			return err
		}
	}
	for _, f := range fields {
		switch what, needed := f.Tag.Lookup("need"); {
		case what != "" && keys[f.key] == nil:
			return fmt.Errorf("%q is missing: it must be %s", f.key, what)
		case needed && what == "" && (keys[f.key] == nil || string(keys[f.key]) == "null"):
			return fmt.Errorf("%q is missing", f.key)
		}
	}
	return nil
}

// checkWithin looks into a value that is known to decode as t.
func checkWithin(t reflect.Type, value json.RawMessage) error {
	switch {
	case t.Kind() == reflect.Pointer && string(value) != "null":
		return checkWithin(t.Elem(), value)
	case t.Kind() == reflect.Struct:
		var keys object
		if err := json.Unmarshal(value, &keys); err != nil {
			return err
		}
		return checkKeys(t, keys)
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		var items []json.RawMessage
		if err := json.Unmarshal(value, &items); err != nil {
			return err
		}
		for i, item := range items {
			if err := checkWithin(t.Elem(), item); err != nil {
				return fmt.Errorf("%w, in item %d", err, i)
			}
		}
	}
	return nil
}

// explain words a decoding error for someone who wrote JSON, not Go.
func explain(err error) error {
	if _, broken := errors.AsType[*json.SyntaxError](err); broken {
		return fmt.Errorf("%w: a command is a JSON object on one line, with its keys in double quotes. Type help to list them", err)
	}
	var wrong *json.UnmarshalTypeError
	if !errors.As(err, &wrong) {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	if wrong.Field == "" {
		return fmt.Errorf("a command is a JSON object, not this %s", wrong.Value)
	}
	return fmt.Errorf("%q cannot be this %s", wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:], wrong.Value)
}
