-- | The first component of the names of a unit's STG modules.
module UnitName (packagePrefix, splitOn) where

import Data.Char (isAlphaNum, isDigit, toUpper)

-- | A unit id is a package name, a version, and then perhaps a component name, a hash or @inplace@.
-- The prefix has only the names, as in @GhcPrim@ and @AttoparsecInternal@.
packagePrefix :: String -> String
packagePrefix unit = concat [toUpper c : filter isAlphaNum cs | c : cs <- package ++ filter isName (drop 1 rest)]
  where
    (package, rest) = break (all (\c -> isDigit c || c == '.')) (splitOn '-' unit)
    isName part = part /= "inplace" && length part < hashLength
    hashLength = 64

splitOn :: Char -> String -> [String]
splitOn separator string = case break (== separator) string of
  (part, _ : rest) -> part : splitOn separator rest
  (part, []) -> [part]
