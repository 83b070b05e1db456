{-# LANGUAGE OverloadedStrings #-}

-- | A module's part of the static pointer table, which rts/static_pointers.c searches.
module StaticPointers (makeKeyTable, declareStaticPointers) where

import Data.List (intercalate)
import Text.Printf (printf)

import GHC.Fingerprint (Fingerprint (..))
import GHC.Unit.Module (moduleStableString)
import GHC.Utils.Encoding (zEncodeString)

import Api
import Atom
import Render
import Version (SptEntry (..))

makeSymbol :: String -> Module -> String
makeSymbol role this = "rp_ghc_static_" ++ role ++ "_" ++ zEncodeString (moduleStableString this)

-- | C rows of RpGhcStaticPointer, if there are any entries.
makeKeyTable :: Module -> [SptEntry] -> Maybe String
makeKeyTable _ [] = Nothing
makeKeyTable this entries = Just $ concat
  [ "void *", getter, "(long); __attribute__((used, retain, aligned(8), section(\"rp_static_pointers\"))) "
  , "struct { unsigned long key[2]; void *(*get)(long); long index; } ", makeSymbol "keys" this, "[] = {"
  , intercalate ", " (zipWith makeRow [0 :: Int ..] entries), "};" ]
  where
    getter = makeSymbol "get" this
    makeRow index (SptEntry _ (Fingerprint high low)) = printf "{{%du, %du}, %s, %d}" high low getter index

-- | The C function that gives the address of an entry by its index. Its last alternative names
-- the keys, so that the linker takes them from an archive.
declareStaticPointers :: Module -> [Id] -> Render [Text]
declareStaticPointers _ [] = pure []
declareStaticPointers this entries = do
  names <- mapM variable entries
  body <- block $ pure $ [text (show index) <> "# -> anyToAddr# " <> name | (index, name) <- zip [0 :: Int ..] names]
    ++ ["_ -> &" <> text (makeSymbol "keys" this)]
  pure [ "`static pointers` index::word () = case index of " <> body
       , "foreign export `static pointers` (int64) -> addr = " <> text (show (makeSymbol "get" this)) ]
