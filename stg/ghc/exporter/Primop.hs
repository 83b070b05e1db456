{-# LANGUAGE OverloadedStrings #-}

-- | The primops of newer GHC versions that expand to a short expression over Reprise's primops.
--
-- A value of a sized type such as @Int8#@ is a word that is sign-extended or zero-extended, so most
-- operations on it are the word's operation, followed by narrowing.
module Primop (expandPrimop, applyPrimop) where

import Data.List (stripPrefix)
import qualified Data.Map.Strict as Map

import Lexical (isOperator)
import Render

-- | Maps the arguments, which are atoms, to the expansion.
type Template = [Text] -> Text

applyPrimop :: String -> Template
applyPrimop name [left, right] | isOperator name = spaced [left, text name, right]
applyPrimop name [] = text name <> " ()"
applyPrimop name arguments = spaced (text name : arguments)

expandPrimop :: String -> Maybe Template
expandPrimop name = case Map.lookup name templates of
  Nothing -> expandUnalignedAccess name
  found -> found

templates :: Map.Map String Template
templates = Map.fromList $ map (fmap applyPrimop) synonyms ++ concatMap makeSizedTemplates [8, 16, 32, 64]

synonyms :: [(String, String)]
synonyms =
  [ ("dataToTagSmall#", "dataToTag#"), ("dataToTagLarge#", "dataToTag#")
  , ("mutableByteArrayContents#", "byteArrayContents#"), ("unsafeThawByteArray#", "unsafeFreezeByteArray#")
  , ("copyMutableByteArrayNonOverlapping#", "copyMutableByteArray#")
  , ("castDoubleToWord64#", "doubleToWord64#"), ("castWord64ToDouble#", "word64ToDouble#")
  , ("castFloatToWord32#", "floatToWord32#"), ("castWord32ToFloat#", "word32ToFloat#")
  , ("and64#", "and#"), ("or64#", "or#"), ("xor64#", "xor#"), ("not64#", "not#")
  , ("uncheckedShiftL64#", "uncheckedShiftL#"), ("uncheckedShiftRL64#", "uncheckedShiftRL#")
  , ("uncheckedIShiftL64#", "uncheckedIShiftL#"), ("uncheckedIShiftRA64#", "uncheckedIShiftRA#")
  , ("uncheckedIShiftRL64#", "uncheckedIShiftRL#") ]

makeSizedTemplates :: Int -> [(String, Template)]
makeSizedTemplates bits = conversions ++ makeFamily "Int" signed ++ makeFamily "Word" unsigned
  where
    size = show bits
    narrowTo kind value
      | bits == 64 = value
      | otherwise = applyPrimop ("narrow" ++ size ++ kind ++ "#") ["(" <> value <> ")"]
    conversions =
      [ ("int" ++ size ++ "ToInt#", spaced), ("word" ++ size ++ "ToWord#", spaced)
      , ("intToInt" ++ size ++ "#", narrowTo "Int" . spaced), ("wordToWord" ++ size ++ "#", narrowTo "Word" . spaced)
      , ("word" ++ size ++ "ToInt" ++ size ++ "#", narrowTo "Int" . spaced)
      , ("int" ++ size ++ "ToWord" ++ size ++ "#", narrowTo "Word" . spaced) ]
    makeFamily kind own = [(name ++ kind ++ size ++ "#", template) | (name, template) <- common ++ own]
      where
        common = ("quotRem", \xs -> tuple [narrowTo kind (divide "quot" xs), divide "rem" xs])
          : ("rem", divide "rem") : ("eq", applyPrimop "==#") : ("ne", applyPrimop "/=#")
          : [ (name, narrowTo kind . applyPrimop wide)
            | (name, wide) <- [("plus", "+#"), ("sub", "-#"), ("times", "*#"), ("quot", "quot" ++ kind ++ "#"),
                               ("uncheckedShiftL", "uncheckedShiftL#")] ]
        divide name = applyPrimop (name ++ kind ++ "#")
    signed = map (fmap applyPrimop) [("lt", "<#"), ("le", "<=#"), ("gt", ">#"), ("ge", ">=#")] ++
      [ ("negate", narrowTo "Int" . applyPrimop "negateInt#"), ("uncheckedShiftRA", applyPrimop "uncheckedIShiftRA#")
      , ("uncheckedShiftRL", \xs -> narrowTo "Int" $
          applyPrimop "uncheckedShiftRL#" (["(" <> narrowTo "Word" x <> ")" | x <- take 1 xs] ++ drop 1 xs)) ]
    unsigned = ("not", narrowTo "Word" . applyPrimop "not#")
      : [(name, applyPrimop (name ++ "Word#")) | name <- ["lt", "le", "gt", "ge"]]
      ++ [(name, applyPrimop (name ++ "#")) | name <- ["and", "or", "xor", "uncheckedShiftRL"]]

-- | @indexWord8OffAddrAsInt32#@ and similar primops, whose offset is in bytes.
expandUnalignedAccess :: String -> Maybe Template
expandUnalignedAccess name = case break (== 'W') name of
  (verb, rest) | Just element <- stripPrefix "Word8OffAddrAs" rest -> Just $ \arguments ->
    let (address, value) = splitAt 2 arguments
    in applyPrimop (verb ++ takeWhile (/= '#') element ++ "OffAddr#") $
         "(" <> applyPrimop "plusAddr#" address <> ")" : "0#" : value
  _ -> Nothing
