-- | How names and literals are spelled in STG text.
module Lexical
  ( moduleText, modulePath, variableText, constructorText, numberedText, isOperator
  , literalText, bytesText, originText
  ) where

import Data.ByteString (ByteString)
import qualified Data.ByteString.Char8 as Bytes
import Data.Char (isAlphaNum, isAscii, isAsciiLower, isAsciiUpper, ord)
import Data.List (dropWhileEnd, intercalate, isSuffixOf)
import GHC.Float (float2Double)
import Text.Printf (printf)

import Api
import Origin
import UnitName

-- | The package comes first, as in @GhcPrim.GHC.Types@ and @Main.Parser@, since two packages, or a
-- package and the STG library, may have modules of the same name.
moduleText :: Module -> String
moduleText = intercalate "." . map constructorText . moduleComponents

modulePath :: Module -> String
modulePath = intercalate "/" . moduleComponents

moduleComponents :: Module -> [String]
moduleComponents this = packagePrefix (modulePackage this) : splitOn '.' (moduleString this)

variableText :: String -> String
variableText name
  | "#" `isSuffixOf` name = quote '`' (name ++ "'") -- so that it hides no primop
  | isPlain isAsciiLower name && name `notElem` keywords = name
  | otherwise = quote '`' name
  where keywords = words "as case data do else export foreign if import in join let module of once then"

constructorText :: String -> String
constructorText name
  | isPlain isAsciiUpper (dropWhileEnd (== '#') name) = name
  | otherwise = quote '`' name

isPlain :: (Char -> Bool) -> String -> Bool
isPlain starts (c : cs) = starts c && all isNameCharacter cs
isPlain _ [] = False

isNameCharacter :: Char -> Bool
isNameCharacter c = isAscii c && (isAlphaNum c || c == '_' || c == '\'')

isOperator :: String -> Bool
isOperator = not . any isNameCharacter

-- | A name with a numeric suffix that makes it unique. Tools show the name without the suffix.
numberedText :: String -> Int -> String
numberedText name number = quote '`' (name ++ ' ' : show number)

quote :: Char -> String -> String
quote mark string = mark : concatMap escape string ++ [mark]
  where
    escape c
      | c == mark || c == '\\' = ['\\', c]
      | c < ' ' || c == '\DEL' = printf "\\x%02x" (ord c)
      | otherwise = [c]

bytesText :: ByteString -> String
bytesText bytes = concatMap escape (quote '"' (Bytes.unpack bytes)) ++ "#"
  where escape c = if isAscii c then [c] else printf "\\x%02x" (ord c)

-- | Returns Nothing for a rubbish literal.
literalText :: Literal -> Maybe String
literalText literal = case literal of
  LitChar c
    | isNameCharacter c && c /= '\'' -> Just ['\'', c, '\'', '#']
    | otherwise -> Just (show (ord c) ++ "#")
  LitNumber _ n -> Just (show n ++ "#")
  LitString bytes -> Just (bytesText bytes)
  LitNullAddr -> Just "(nullAddr# ())"
  LitFloat r -> Just (real (float2Double (fromRational r)) ++ "#")
  LitDouble r -> Just (real (fromRational r) ++ "##")
  LitLabel symbol _ _ -> Just ("(&" ++ unpackFS symbol ++ ")")
  _ -> Nothing
  where
    real :: Double -> String
    real x
      | isInfinite x = if x > 0 then "1.0e999" else "-1.0e999"
      | otherwise = show x

originText :: Origin -> String
originText (Origin sourceSpan function) = concat
  [ "@", quote '"' (map printable (unpackFS (srcSpanFile sourceSpan)))
  , ":", show (max 1 (srcSpanStartLine sourceSpan)), ":", show (max 1 (srcSpanStartCol sourceSpan))
  , ":", quote '"' function, " " ]
  where
    -- A byte of a file name that is not UTF-8 arrives as a surrogate.
    printable c = if c >= '\xD800' && c <= '\xDFFF' then '?' else c
