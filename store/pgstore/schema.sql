-- Version 1. docs/scaling.md describes it.

CREATE TABLE terrane_format (version integer NOT NULL);
INSERT INTO terrane_format VALUES (1);

-- An id is unsigned, so those from 2^63 are negative here. A record with no home has i = j = -2^31.
CREATE TABLE terrane_records (
	kind text COLLATE "C",
	id   bigint,
	i    integer NOT NULL,
	j    integer NOT NULL,
	data bytea NOT NULL,
	PRIMARY KEY (kind, id)
) WITH (fillfactor = 70);
CREATE INDEX ON terrane_records (i, j, kind);

-- A lease is lost when its row is deleted. One that is alone has the whole world, and needs no holds. resumed is when it was
-- last renewed after half a term of silence.
CREATE TABLE terrane_leases (
	fence   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
	number  integer NOT NULL UNIQUE CHECK (number < 65536),
	name    text NOT NULL,
	alone   boolean NOT NULL,
	term    interval NOT NULL,
	renewed timestamptz NOT NULL,
	resumed timestamptz
);

-- Every write locks its lease's row here, so a lease is deleted before a write or after it, and never during one. The
-- row is apart from the lease so that a long write does not delay a renewal.
CREATE TABLE terrane_writes (
	fence   bigint PRIMARY KEY REFERENCES terrane_leases ON DELETE CASCADE,
	commits bigint NOT NULL DEFAULT 0,
	claims  bigint NOT NULL DEFAULT 0
);

CREATE TABLE terrane_holds (
	i        integer,
	j        integer,
	fence    bigint NOT NULL REFERENCES terrane_leases ON DELETE CASCADE,
	own      boolean NOT NULL,
	asked_by bigint,
	PRIMARY KEY (i, j)
);
CREATE INDEX ON terrane_holds (fence);

-- The server that has asked to change a landblock's edits and damage. Once the holder has granted that, no other may.
CREATE TABLE terrane_locks (
	i       integer,
	j       integer,
	fence   bigint NOT NULL REFERENCES terrane_leases ON DELETE CASCADE,
	granted boolean NOT NULL DEFAULT false,
	PRIMARY KEY (i, j)
);
CREATE INDEX ON terrane_locks (fence);

-- The last transaction that changed a landblock's edits or damage, and the lease that it was under.
CREATE TABLE terrane_revisions (
	i       integer,
	j       integer,
	revised xid8 NOT NULL,
	fence   bigint NOT NULL,
	PRIMARY KEY (i, j)
);
CREATE INDEX ON terrane_revisions (revised);

-- How many commits have handed records to a landblock.
CREATE TABLE terrane_arrivals (
	i        integer,
	j        integer,
	arrivals bigint NOT NULL,
	PRIMARY KEY (i, j)
);

-- No server could renew while the database was down, so each has a whole term from when that started.
CREATE FUNCTION terrane_lapsed(lease terrane_leases) RETURNS boolean LANGUAGE sql AS $$
	SELECT greatest(lease.renewed, pg_postmaster_start_time()) + lease.term < clock_timestamp()
$$;

-- Since when a server has been heard without a break, or null if since it joined. A break may have been the fault of the
-- database, its network or its clock, and then the others could not renew either.
CREATE FUNCTION terrane_steady(lease terrane_leases) RETURNS timestamptz LANGUAGE sql AS $$
	SELECT CASE WHEN lease.renewed + lease.term / 2 < clock_timestamp() THEN clock_timestamp() ELSE lease.resumed END
$$;

-- Makes this transaction wait for the disk, even in a database whose others do not.
CREATE FUNCTION terrane_durable() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	PERFORM set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';
END $$;

-- Deletes those of some leases that have lapsed. It leaves one that is in the middle of a write for the next time.
CREATE FUNCTION terrane_revoke(fences bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	DELETE FROM terrane_leases WHERE fence IN (
		SELECT fence FROM terrane_leases lease JOIN terrane_writes USING (fence)
		WHERE fence = ANY (fences) AND terrane_lapsed(lease) FOR UPDATE SKIP LOCKED);
END $$;

-- Returns a new lease, or the one that is in its way.
CREATE FUNCTION terrane_join(my_name text, i_am_alone boolean, my_term interval)
RETURNS TABLE (granted boolean, lease bigint, my_number integer, holder text, seen timestamptz) LANGUAGE plpgsql AS $$
BEGIN
	PERFORM terrane_durable();
	PERFORM FROM terrane_format FOR UPDATE;
	PERFORM terrane_revoke(array(SELECT fence FROM terrane_leases WHERE alone OR i_am_alone OR renewed < now() - interval '1 hour'));
	RETURN QUERY SELECT false, fence, number, name, renewed FROM terrane_leases WHERE alone OR i_am_alone ORDER BY renewed DESC LIMIT 1;
	IF NOT FOUND THEN
		INSERT INTO terrane_leases (number, name, alone, term, renewed)
		SELECT min(n), my_name, i_am_alone, my_term, clock_timestamp() FROM generate_series(1, (SELECT count(*) + 1 FROM terrane_leases)) n
		WHERE n NOT IN (SELECT number FROM terrane_leases)
		RETURNING true, fence, number, name, renewed INTO granted, lease, my_number, holder, seen;
		INSERT INTO terrane_writes (fence) VALUES (lease);
		RETURN NEXT;
	END IF;
END $$;

-- Makes a lease's locks those that it asks for, and grants those that it consents to. Like the holds, it never waits for a
-- row that another server is deleting, which could deadlock.
CREATE FUNCTION terrane_lock(me bigint, claims_i integer[], claims_j integer[], locks boolean[], grants boolean[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
	missing_i integer[];
	missing_j integer[];
	noted bigint;
BEGIN
	DELETE FROM terrane_locks WHERE fence = me
	AND (i, j) NOT IN (SELECT i, j FROM unnest(claims_i, claims_j, locks) c (i, j, lock) WHERE lock);
	IF false = ALL (locks || grants) THEN
		RETURN;
	END IF;
	UPDATE terrane_locks SET granted = true WHERE (i, j) IN (
		SELECT i, j FROM unnest(claims_i, claims_j, grants) c (i, j, consents) JOIN terrane_holds h USING (i, j) JOIN terrane_locks l USING (i, j)
		WHERE consents AND h.fence = me AND NOT granted FOR UPDATE OF l SKIP LOCKED);

	SELECT array_agg(i), array_agg(j) INTO missing_i, missing_j FROM unnest(claims_i, claims_j, locks) c (i, j, lock)
	WHERE lock AND NOT EXISTS (SELECT FROM terrane_locks l WHERE (l.i, l.j) = (c.i, c.j) AND fence = me);
	INSERT INTO terrane_locks SELECT i, j, me FROM unnest(missing_i, missing_j) c (i, j)
	WHERE NOT EXISTS (SELECT FROM unnest(missing_i, missing_j) c (i, j) JOIN terrane_locks USING (i, j)) ORDER BY i, j ON CONFLICT DO NOTHING;
	GET DIAGNOSTICS noted = ROW_COUNT;
	IF noted BETWEEN 1 AND cardinality(missing_i) - 1 THEN -- another server has just asked for some of them
		DELETE FROM terrane_locks WHERE fence = me AND (i, j) IN (SELECT * FROM unnest(missing_i, missing_j));
	END IF;
END $$;

-- The two functions below are planned once, to look each thing up by its index however small the tables were then.

-- Makes a lease's commit with a serial number, unless it has been made. A null in datas deletes the record.
CREATE FUNCTION terrane_commit(me bigint, serial bigint, kinds text[], ids bigint[], homes_i integer[], homes_j integer[], datas bytea[])
RETURNS void LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $$
DECLARE
	made bigint;
	shared boolean;
	refusal text;
	revised_i integer[];
	revised_j integer[];
BEGIN
	SELECT commits, NOT alone INTO made, shared FROM terrane_writes JOIN terrane_leases USING (fence) WHERE fence = me FOR UPDATE OF terrane_writes;
	IF NOT FOUND THEN
		RAISE 'lease % is gone', me USING ERRCODE = 'TR001';
	END IF;
	PERFORM terrane_durable();
	UPDATE terrane_writes SET commits = greatest(commits, serial) WHERE fence = me;
	IF made >= serial THEN
		RETURN;
	END IF;

	IF shared THEN
		-- It must hold the homes that the records have, and the new homes of the land's own records, for which a lock that is
		-- granted counts instead. An entity's record whose second byte is not 1 holds no group, and so nothing that can be
		-- live on another server.
		WITH homes AS MATERIALIZED (
			SELECT r.i, r.j, r.kind FROM unnest(kinds, ids) c (kind, id) JOIN terrane_records r USING (kind, id)
			WHERE kind <> 'terrane.entity' OR substring(r.data FROM 2 FOR 1) = '\x01'
			UNION SELECT i, j, kind FROM unnest(homes_i, homes_j, kinds, datas) c (i, j, kind, data) WHERE data IS NOT NULL AND kind LIKE 'terrane.land.%')
		SELECT (SELECT format('a record of %s is in landblock [%s,%s]', kind, i, j) FROM homes
			WHERE i <> -2147483648 AND me IS DISTINCT FROM coalesce(
				(SELECT fence FROM terrane_locks l WHERE kind LIKE 'terrane.land.%' AND (l.i, l.j) = (homes.i, homes.j) AND granted),
				(SELECT fence FROM terrane_holds h WHERE (h.i, h.j) = (homes.i, homes.j))) LIMIT 1),
			array_agg(i), array_agg(j) INTO refusal, revised_i, revised_j FROM homes WHERE kind LIKE 'terrane.land.%';
		IF refusal IS NOT NULL THEN
			RAISE '%', refusal USING ERRCODE = 'TR002';
		END IF;
	END IF;

	DELETE FROM terrane_records r USING unnest(kinds, ids, datas) c (kind, id, data) WHERE c.data IS NULL AND (r.kind, r.id) = (c.kind, c.id);
	INSERT INTO terrane_records SELECT * FROM unnest(kinds, ids, homes_i, homes_j, datas) c (kind, id, i, j, data) WHERE data IS NOT NULL
	ON CONFLICT (kind, id) DO UPDATE SET i = excluded.i, j = excluded.j, data = excluded.data;

	IF shared THEN
		INSERT INTO terrane_revisions SELECT DISTINCT i, j, pg_current_xact_id(), me FROM unnest(revised_i, revised_j) c (i, j) WHERE i <> -2147483648
		ON CONFLICT (i, j) DO UPDATE SET revised = excluded.revised, fence = me;
		-- In order, so that two servers that hand records to the same landblocks do not deadlock.
		INSERT INTO terrane_arrivals AS a SELECT i, j, 1
		FROM (SELECT DISTINCT i, j FROM unnest(homes_i, homes_j, datas) c (i, j, data) WHERE data IS NOT NULL OFFSET 0) homes
		WHERE i <> -2147483648 AND (SELECT fence FROM terrane_holds h WHERE (h.i, h.j) = (homes.i, homes.j)) IS DISTINCT FROM me ORDER BY i, j
		ON CONFLICT (i, j) DO UPDATE SET arrivals = a.arrivals + 1;
	END IF;
END $$;

-- A want is 0 to watch, 1 to borrow and 2 to own.
CREATE FUNCTION terrane_claim(me bigint, serial bigint, claims_i integer[], claims_j integer[], wants integer[], locks boolean[], grants boolean[],
	last_seen text, OUT fences bigint[], OUT holders text[], OUT asked boolean[], OUT lockers bigint[], OUT consented boolean[], OUT arrived bigint[],
	OUT revised_i integer[], OUT revised_j integer[], OUT seen text)
LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $$
DECLARE
	made bigint;
BEGIN
	SELECT claims INTO made FROM terrane_writes WHERE fence = me FOR UPDATE;
	IF NOT FOUND THEN
		RAISE 'lease % is gone', me USING ERRCODE = 'TR001';
	ELSIF made >= serial THEN
		RAISE 'a later claim has been made';
	END IF;
	PERFORM terrane_durable();
	UPDATE terrane_writes SET claims = serial WHERE fence = me;

	-- What it no longer wants goes to the server that asked for it, or is free.
	WITH released AS (
		DELETE FROM terrane_holds h WHERE fence = me
		AND (i, j) NOT IN (SELECT i, j FROM unnest(claims_i, claims_j, wants) c (i, j, want) WHERE want > 0) RETURNING *)
	INSERT INTO terrane_holds SELECT i, j, asked_by, true FROM released
	WHERE asked_by IN (SELECT fence FROM terrane_leases lease WHERE fence IN (SELECT asked_by FROM released) AND NOT terrane_lapsed(lease) FOR KEY SHARE SKIP LOCKED);

	-- It takes over only from a server that has had a whole term to renew in since this one's own last break.
	PERFORM terrane_revoke(array(
		SELECT lease.fence FROM terrane_leases lease, terrane_leases mine
		WHERE mine.fence = me AND lease.fence <> me AND coalesce(terrane_steady(mine) + lease.term < clock_timestamp(), true)
		AND lease.fence = ANY (array(
			SELECT fence FROM unnest(claims_i, claims_j, wants) c (i, j, want) JOIN terrane_holds USING (i, j) WHERE want > 0 UNION
			SELECT fence FROM unnest(claims_i, claims_j, wants) c (i, j, want) JOIN terrane_locks USING (i, j) WHERE want > 0))));
	INSERT INTO terrane_holds SELECT i, j, me, want = 2 FROM unnest(claims_i, claims_j, wants) c (i, j, want)
	WHERE want > 0 AND NOT EXISTS (SELECT FROM terrane_holds h WHERE (h.i, h.j) = (c.i, c.j)) ORDER BY i, j ON CONFLICT DO NOTHING;

	-- It notes whether it owns what it holds, and asks for what it owns and another has borrowed.
	UPDATE terrane_holds h SET own = (h.fence = me AND c.want = 2), asked_by = CASE WHEN h.fence <> me THEN me END FROM (
		SELECT i, j, want FROM unnest(claims_i, claims_j, wants) c (i, j, want) JOIN terrane_holds USING (i, j)
		WHERE CASE WHEN fence = me THEN own <> (want = 2) ELSE want = 2 AND NOT own AND asked_by IS DISTINCT FROM me END
		FOR UPDATE OF terrane_holds SKIP LOCKED) c
	WHERE (h.i, h.j) = (c.i, c.j);

	PERFORM terrane_lock(me, claims_i, claims_j, locks, grants);

	SELECT array_agg(coalesce(h.fence, 0) ORDER BY n), array_agg(coalesce(holder.name, '') ORDER BY n),
		array_agg(asker.fence IS NOT NULL AND NOT terrane_lapsed(asker) ORDER BY n),
		array_agg(coalesce(l.fence, 0) ORDER BY n), array_agg(l.granted IS TRUE ORDER BY n), array_agg(coalesce(a.arrivals, 0) ORDER BY n)
	INTO fences, holders, asked, lockers, consented, arrived FROM unnest(claims_i, claims_j) WITH ORDINALITY c (i, j, n)
	LEFT JOIN terrane_holds h USING (i, j) LEFT JOIN terrane_locks l USING (i, j) LEFT JOIN terrane_arrivals a USING (i, j)
	LEFT JOIN terrane_leases holder ON holder.fence = h.fence LEFT JOIN terrane_leases asker ON asker.fence = h.asked_by;

	-- Transactions do not commit in the order of their numbers, so it takes those that the last snapshot did not see. This
	-- transaction is durable, so no number that its snapshot has seen is used again after a crash.
	SELECT array_agg(i), array_agg(j), pg_current_snapshot()::text INTO revised_i, revised_j, seen FROM terrane_revisions
	WHERE fence <> me AND revised >= pg_snapshot_xmin(last_seen::pg_snapshot) AND revised < pg_snapshot_xmax(pg_current_snapshot())
	AND NOT pg_visible_in_snapshot(revised, last_seen::pg_snapshot);
END $$;
