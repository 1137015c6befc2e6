PRAGMA application_id = 1463963203;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE corrections (
                split TEXT NOT NULL,
                example TEXT NOT NULL,
                label TEXT NOT NULL,
                author TEXT NOT NULL,
                time TEXT NOT NULL,
                fingerprint TEXT NOT NULL,
                PRIMARY KEY (split, example)
            );
INSERT INTO "corrections" VALUES('','b','x','user','2026-12-29T04:56:52+00:00','8b80d32c29deaed112f4');
CREATE TABLE looks (
            split TEXT NOT NULL,
            time TEXT NOT NULL,
            user TEXT NOT NULL,
            kind TEXT NOT NULL,
            detail TEXT NOT NULL,
            why TEXT NOT NULL
        );
CREATE TABLE notes (
            split TEXT NOT NULL,
            example TEXT NOT NULL,
            note TEXT NOT NULL,
            author TEXT NOT NULL,
            time TEXT NOT NULL,
            fingerprint TEXT NOT NULL,
            PRIMARY KEY (split, example)
        );
INSERT INTO "notes" VALUES('','a','hum','user','2026-12-29T04:56:52+00:00','a8058be45eecc4a6d964');
CREATE TABLE saved (
            kind TEXT NOT NULL,
            name TEXT NOT NULL,
            value TEXT NOT NULL,
            PRIMARY KEY (kind, name)
        );
INSERT INTO "saved" VALUES('slice','lids','lid');
CREATE TABLE taggings (
            split TEXT NOT NULL,
            example TEXT NOT NULL,
            tag TEXT NOT NULL,
            author TEXT NOT NULL,
            time TEXT NOT NULL,
            fingerprint TEXT NOT NULL,
            PRIMARY KEY (split, example, tag, author)
        );
INSERT INTO "taggings" VALUES('','a','noise','user','2026-12-29T04:56:52+00:00','a8058be45eecc4a6d964');
CREATE TABLE tags (
            position INTEGER PRIMARY KEY,
            name TEXT NOT NULL UNIQUE
        );
INSERT INTO "tags" VALUES(1,'noise');
CREATE TABLE verdicts (
                split TEXT NOT NULL,
                example TEXT NOT NULL,
                verdict TEXT NOT NULL,
                author TEXT NOT NULL,
                time TEXT NOT NULL,
                fingerprint TEXT NOT NULL,
                PRIMARY KEY (split, example)
            );
COMMIT;
